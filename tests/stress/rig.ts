/** A workplace that runs the bundles that users run. @module */

import { bundleInto } from "../../scripts/bundle.ts";
import { shellCommand } from "../../lib/text.ts";
import { Workplace } from "../support/agent.ts";

const directory = Deno.makeTempDirSync({ prefix: "project-lock-bundles-" });
addEventListener("unload", () => Deno.removeSync(directory, { recursive: true }));
Deno.chmodSync(directory, 0o755);
const bundles = await bundleInto(directory);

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

  /** A payload for a call that `session` is about to make. */
  payload(session, tool_name, tool_input) {
    return JSON.stringify({
      session_id: session,
      cwd: this.root,
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
    });
  }

  get status() {
    return this.git(this.root, "status", "--porcelain");
  }

  cli(args, options) {
    return this.run([...this.cliCommand, ...args], options);
  }
}
