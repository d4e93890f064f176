/** A real terminal: a tmux server of the test's own. @module */

import assert from "node:assert/strict";
import { CLI, eventually, Project, works } from "../locks/support.ts";

export const hasTmux = works("tmux", "-V");

export class Terminal extends Project {
  constructor() {
    super();
    this.write("bin/project-lock", `#!/bin/sh\nexec ${CLI.map((word) => `'${word}'`).join(" ")} "$@"\n`);
    Deno.chmodSync(this.path("bin/project-lock"), 0o755);
    this.env.HISTFILE = "";
    this.env.PATH = `${this.path("bin")}:${this.env.PATH}`;
  }

  async tmux(...args) {
    const { code, stdout, stderr } = await this.run([
      "tmux",
      "-u",
      "-S",
      this.path("tmux"),
      "-f",
      "/dev/null",
      ...args,
    ]);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Starts a shell in the repository. Disposing of the result ends it. */
  async open(shell = ["sh"], columns = 80, rows = 24) {
    await this.tmux("new-session", "-d", "-c", this.root, "-x", `${columns}`, "-y", `${rows}`, ...shell);
    return { [Symbol.asyncDispose]: () => this.tmux("kill-server") };
  }

  type(...keys) {
    return this.tmux("send-keys", ...keys);
  }

  /** The screen, once it matches. */
  async showing(pattern, ...flags) {
    let screen;
    await eventually(async () => pattern.test(screen = await this.tmux("capture-pane", "-p", ...flags)))
      .catch(() => assert.fail(`The screen never matched ${pattern}:\n${screen}`));
    return screen;
  }
}
