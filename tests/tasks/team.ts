/** A bare remote and clones of it. @module */

import assert from "node:assert/strict";
import { World } from "../support/world.ts";
import { Daemon } from "./daemon.ts";

export const HOST = Deno.hostname();

export class Team extends World {
  origin = this.path("origin.git");

  constructor() {
    super();
    this.git(this.home, "clone", "-q", "--bare", "--template=", this.repository("seed"), this.origin);
    this.git(this.origin, "config", "uploadpack.allowFilter", "true");
  }

  /** A clone whose user is `<name>@example.invalid`. */
  clone(name, ...flags) {
    const email = `user.email=${name}@example.invalid`;
    this.git(this.home, "clone", "-q", "--template=", "-c", email, ...flags, `file://${this.origin}`, name);
    return this.path(name);
  }

  /** Serves the remote on loopback, and points `clones` at it. */
  serve(...clones) {
    const daemon = new Daemon(this.home, this.env);
    for (const clone of clones) this.git(clone, "remote", "set-url", "origin", `${daemon.url}/origin.git`);
    return daemon;
  }

  task(cwd, args, env) {
    return this.cli(["task", ...(typeof args === "string" ? args.split(" ") : args)], { cwd, env });
  }

  /** Runs `task`, which must exit with `code`. */
  async expect(code, cwd, args, env) {
    const result = await this.task(cwd, args, env);
    assert.equal(result.code, code, `task ${args}: ${result.stdout}${result.stderr}`);
    return result;
  }

  /** Commits files to the lock branch as another tool would. */
  plant(files) {
    const scratch = Deno.makeTempDirSync({ dir: this.home });
    this.git(scratch, "init", "-q", "--template=");
    if (this.git(this.origin, "branch", "--list", "aitask-locks")) {
      this.git(scratch, "pull", "-q", this.origin, "aitask-locks");
    }
    for (const [name, text] of Object.entries(files)) this.write(`${scratch}/${name}`, text);
    this.git(scratch, "add", "-A");
    this.git(scratch, "commit", "-q", "--allow-empty", "-m", "Plant");
    this.git(scratch, "push", "-q", this.origin, "HEAD:refs/heads/aitask-locks");
  }

  file(name) {
    return this.git(this.origin, "show", `aitask-locks:${name}`);
  }

  lockFiles() {
    return this.git(this.origin, "ls-tree", "--name-only", "aitask-locks").match(/.*_lock\.yaml/g) ?? [];
  }

  hook(path, script) {
    Deno.chmodSync(this.write(path, `#!/bin/sh\n${script}\n`), 0o755);
  }
}

/** A lock file as `ait lock` writes it. */
export function aitLock(id, { email = "other@example.invalid", host = HOST, anchor = ["-", "-", "none"] } = {}) {
  return `task_id: ${id}\nlocked_by: ${email}\nlocked_at: 2099-02-24 14:30\nhostname: ${host}\n` +
    `pid: ${anchor[0]}\npid_starttime: ${anchor[1]}\npid_starttime_kind: ${anchor[2]}\n`;
}

export const session = (id, pid) => ({ CLAUDE_CODE_SESSION_ID: id, ...(pid && { CLAUDE_PID: String(pid) }) });
