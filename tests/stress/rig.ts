/** What the stress tests share: how hard to try, and a workplace that runs the bundles that users run. @module */

import { bundleInto } from "../../scripts/bundle.ts";
import { shellCommand } from "../../lib/text.ts";
import { Workplace } from "../support/agent.ts";

/** `deno task stress` sets these. Without them, the tests are a quick slice with a fixed seed. */
export const LONG = Deno.env.has("STRESS_SEED");
export const SEED = Number(Deno.env.get("STRESS_SEED") ?? 1);
export const effort = (quick, long) => LONG ? Math.ceil(long * Number(Deno.env.get("STRESS_SCALE") ?? 1)) : quick;

const directory = Deno.makeTempDirSync({ prefix: "project-lock-bundles-" });
addEventListener("unload", () => Deno.removeSync(directory, { recursive: true }));
Deno.chmodSync(directory, 0o755);
const bundles = await bundleInto(directory);

export function works(program, ...args) {
  try {
    return new Deno.Command(program, { args }).outputSync().success;
  } catch {
    return false;
  }
}

export function report(figures) {
  if (LONG) console.log(figures);
}

/** Runs `work` on each item, a few at a time. */
export async function pooled(items, work) {
  const queue = items.values();
  await Promise.all(Array.from({ length: 3 }, async () => {
    for (const item of queue) await work(item);
  }));
}

export class Rig extends Workplace {
  deno = [Deno.execPath(), "run", "--no-config", "--no-lock", "--no-prompt"];

  constructor(env = {}, files = undefined) {
    super(env, files);
    this.program("project-lock", `exec ${shellCommand(...this.cliCommand)} "$@"`);
  }

  program(name, body) {
    Deno.chmodSync(this.write(`bin/${name}`, `#!/bin/sh\n${body}\n`), 0o755);
  }

  get cliCommand() {
    return [...this.deno, "-A", bundles.cli];
  }

  get hookCommand() {
    const sandbox = ["--allow-read", `--allow-write=${this.state}`, "--allow-env", "--allow-sys=hostname"];
    return [...this.deno, ...sandbox, bundles.hook];
  }

  cli(args, options) {
    return this.run([...this.cliCommand, ...args], options);
  }
}
