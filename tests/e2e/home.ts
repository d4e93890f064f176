/** A home with one repository, in which real clients run. @module */

import assert from "node:assert/strict";
import { Home } from "../install/support.ts";
import { Agent } from "./agent.ts";
import { DRIVERS } from "./drivers.ts";

export const NAMES = Object.keys(DRIVERS);

export class ClientHome extends Home {
  root = this.repository();
  a = `${this.root}/a.txt`;
  b = `${this.root}/b.txt`;

  constructor() {
    super();
    delete this.env.PROJECT_LOCK_STATE_DIR;
    for (const { files } of Object.values(DRIVERS)) {
      for (const [file, value] of Object.entries(files?.(this.root) ?? {})) this.write(file, JSON.stringify(value));
    }
  }

  agent(name, options) {
    return Agent.start(this, name, this.root, options);
  }

  configure(settings) {
    this.write(".config/project-lock/config.json", JSON.stringify(settings));
  }

  /** Runs a command of ours from the agent's shell, and expects its exit status. */
  async exits(agent, args, status) {
    assert.match(await agent.shell(`${this.launcher} ${args}; echo "status=$?"`), new RegExp(`status=${status}\\b`));
  }

  async assertNoFault() {
    assert.doesNotMatch((await this.cli(["doctor"])).stdout, /unchecked/);
  }
}

export async function installed(...args) {
  const home = new ClientHome();
  await home.ok(["install", ...args], { cwd: home.root });
  return home;
}

export const assertUnbothered = (result) => assert.doesNotMatch(result, /project-lock(?!-test)/);
export const assertStopped = (result) => assert.match(result, /project-lock wait/);

/** The command that a refusal prints under a heading. */
export function remedyIn(refusal, heading) {
  const found = new RegExp(`${heading}.*:\\n {4}(.*)$`, "m").exec(refusal);
  assert.ok(found, refusal);
  return found[1];
}
