/** A world with one repository, and short ways to act in it. @module */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { claimLease } from "../../lib/holds/leases.ts";
import { hearFrom } from "../../lib/holds/sessions.ts";
import { openStore } from "../../lib/holds/store.ts";
import { entry, World } from "../support/world.ts";

export const CLI = entry("cli.ts");
export const TERMS = ["--reason", "migrating", "--duration", "10m"];

export const as = (session) => ({ env: { CLAUDE_CODE_SESSION_ID: session } });

export function works(program, ...args) {
  try {
    return new Deno.Command(program, { args }).outputSync().success;
  } catch {
    return false;
  }
}

/** Waits for something that another process is about to bring about. */
export async function eventually(look) {
  for (const deadline = Date.now() + 60_000;;) {
    const found = await look();
    if (found) return found;
    assert.ok(Date.now() < deadline, `never came true: ${look}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

export function expectCode(result, code, message = /(?:)/) {
  assert.equal(result.code, code, result.stdout + result.stderr);
  assert.match(result.stderr, message);
  assert.doesNotMatch(result.stderr, /\n\s+at /);
  return result;
}

export class Project extends World {
  root = this.repository();
  marker = this.path("app/.agent-lock");

  /** Runs a command in the repository. */
  pl(args, options = {}) {
    return this.cli(args, { cwd: this.root, ...options });
  }

  spawn(args, options = {}) {
    return this.start([...CLI, ...args], { cwd: this.root, ...options });
  }

  /** Takes a lock, and returns its record. */
  async lock(args = [], options = {}) {
    return expectCode(await this.pl(["acquire", ...TERMS, "--json", ...args], options), 0).json;
  }

  async status(args = [], options = {}) {
    return (await this.pl(["check", "--json", ...args], options)).json;
  }

  get hasMarker() {
    return existsSync(this.marker);
  }

  get record() {
    return JSON.parse(this.read(`${this.marker}/owner.json`));
  }

  get audit() {
    const path = `${this.state}/audit.jsonl`;
    return existsSync(path) ? this.read(path).trimEnd().split("\n").map((line) => JSON.parse(line)) : [];
  }

  /** Writes a marker as another tool would, with no registry entry. */
  plant(fields = {}, root = this.root) {
    const at = new Date().toISOString();
    const record = {
      ...{ version: 1, lock_id: crypto.randomUUID(), root, owner: "ada@elsewhere", reason: "planted" },
      ...{ strategy: "auto", created_at: at, updated_at: at, expected_until: inMinutes(10), ...fields },
    };
    this.write(`${root}/.agent-lock/owner.json`, JSON.stringify(record));
    return record;
  }

  inStore(work) {
    using store = openStore(this.state);
    return work(store);
  }

  /** Records what the hook records at a session's first write. */
  lease(session, { root = this.root, pid = undefined, at = Date.now() } = {}) {
    this.inStore((store) => {
      hearFrom(store, { session }, { client: "claude", pid, place: root, late: false }, at);
      claimLease(store, root, session, at);
    });
  }

  get leaseHolder() {
    return this.inStore((store) => store.get("SELECT session FROM leases")?.session);
  }

  queued(count) {
    return eventually(() => this.inStore((store) => store.all("SELECT 1 FROM waiters").length === count));
  }
}

export function inMinutes(minutes) {
  return new Date(Date.now() + minutes * 60_000).toISOString();
}

export async function deadPid(world) {
  const { child, done } = world.start(["git", "--version"]);
  await done;
  return child.pid;
}
