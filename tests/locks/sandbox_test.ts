/** Inside an agent client's own sandbox: the state directory and `.git` are read-only, and other processes are hidden. @module */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { CLI, expectCode, Project, TERMS, works } from "./support.ts";

const BWRAP = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc"];
const ignore = !works(...BWRAP, "true");

class Sandbox extends Project {
  inside(session, args, { writable = true } = {}) {
    const git = `${this.root}/.git`;
    const cache = this.env.DENO_DIR;
    const mounts = [...writable ? ["--bind", this.root, this.root] : [], "--ro-bind", git, git, "--bind", cache, cache];
    const env = { CLAUDE_CODE_SESSION_ID: session, CLAUDE_PID: `${Deno.pid}` };
    return this.run([...BWRAP, ...mounts, ...CLI, ...args], { cwd: this.root, env });
  }
}

Deno.test("a lock taken in a sandbox holds everywhere, and the registry catches up", { ignore }, async () => {
  using world = new Sandbox();
  expectCode(await world.inside("ada", ["acquire", ...TERMS]), 0);
  assert.equal(existsSync(world.state), false);
  assert.equal(world.git(world.root, "status", "--porcelain"), "");
  const seen = expectCode(await world.inside("bo", ["check", "--json"]), 3).json;
  assert.equal(seen.owner_process, "unknown");
  expectCode(await world.inside("bo", ["wait", "--timeout", "0.1s"]), 3);

  assert.equal((await world.status()).owner_process, "running-unverified");
  assert.equal((await world.pl(["list", "--json"])).json.length, 1);
  assert.deepEqual([...Deno.readDirSync(`${world.root}/.agent-lock`)].map(({ name }) => name), ["owner.json"]);
  assert.equal(world.git(world.root, "status", "--porcelain"), "");

  const force = ["release", "--force", "--reason", "gone", "--expect-lock-id", seen.lock.lock_id];
  expectCode(await world.inside("bo", force), 1, /could not be audited/);
  expectCode(await world.inside("ada", ["renew", "--duration", "1h"]), 0);
  expectCode(await world.inside("ada", ["release"]), 0);
  assert.equal(world.git(world.root, "status", "--porcelain"), "");
  expectCode(await world.inside("bo", ["wait"]), 0);

  expectCode(await world.pl(["check"]), 0);
  assert.equal(world.git(world.root, "status", "--porcelain", "--ignored"), "");
  assert.deepEqual([...Deno.readDirSync(`${world.state}/locks`)], []);
});

Deno.test("a sandbox honours the lease of a process that it cannot see", { ignore }, async () => {
  using world = new Sandbox();
  world.lease("ada", { pid: Deno.pid });
  expectCode(await world.inside("bo", ["acquire", ...TERMS]), 3);
  assert.equal(world.hasMarker, false);
  expectCode(await world.inside("ada", ["acquire", ...TERMS]), 0);
});

Deno.test("a read-only checkout cannot be locked, and the message says why", { ignore }, async () => {
  using world = new Sandbox();
  expectCode(await world.inside("ada", ["acquire", ...TERMS], { writable: false }), 1, /Read-only file system/);
});
