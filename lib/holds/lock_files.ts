/**
 * Writes and removes the pieces of a lock: backing, marker and Git's exclude entry.
 *
 * Invariant: the backing is made first and removed last, so a process killed at any step leaves a lock that is
 * whole, listed and releasable, or none.
 *
 * @module
 */

import { parentOf, WINDOWS } from "../checkout/paths.ts";
import { checkoutAt } from "../checkout/repository.ts";
import { SECOND } from "../duration.ts";
import { ifPresent, lstat, publish, readText } from "../files.ts";
import { canonicalJson } from "../json.ts";
import { Database } from "./database.ts";
import { identityOf, readBacking, receiptOf, registryOf } from "./locks.ts";
import { type LockRecord, MARKER, markerOf } from "./marker.ts";
import type { Store } from "./store.ts";

/** A root, with the name of its registry entry. */
export interface LockSite {
  readonly root: string;
  readonly entry: string;
}

/** A root as the protocol spells it. */
export function protocolRoot(root: string): string {
  return WINDOWS ? root.toLowerCase().replaceAll("/", "\\") : root;
}

export async function lockSite(root: string): Promise<LockSite> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(protocolRoot(root)));
  return { root, entry: `${new Uint8Array(digest).toHex()}.json` };
}

/** Runs `work` inside the critical section that the Python tool's changes use too. */
export function exclusively<T>(store: Store, work: () => T): T {
  if (!store.writable) return work();
  using guard = Database.open(store.directory, { file: "coordination.sqlite3", migrations: [] }, 30 * SECOND);
  return guard.transaction(work);
}

export function writeBacking(store: Store, { root, entry }: LockSite, record: LockRecord): void {
  if (!store.writable) return;
  Deno.mkdirSync(registryOf(store), { recursive: true, mode: 0o700 });
  publish(`${registryOf(store)}/${entry}`, serialise(record), 0o600, draftOf(store));
  store.run("INSERT OR REPLACE INTO locks VALUES (?, ?, ?, ?)", root, entry, record.lock_id, identityOf(root));
  removeTree(parentOf(receiptOf(root)));
}

export function removeBacking(store: Store, { root, entry }: LockSite): void {
  if (store.writable) {
    removeTree(`${registryOf(store)}/${entry}`);
    store.run("DELETE FROM locks WHERE root = ?", root);
    return removeTree(parentOf(receiptOf(root)));
  }
  const backed = readBacking(store, root);
  if (!backed) return;
  Deno.mkdirSync(parentOf(receiptOf(root)), { recursive: true });
  Deno.writeTextFileSync(receiptOf(root), `# project-lock released ${backed.lock_id} and will remove this folder\n*\n`);
}

/** Takes the marker by `mkdir`, as the protocol demands. False if someone else has it. */
export function createMarker(root: string, record: LockRecord): boolean {
  try {
    Deno.mkdirSync(markerOf(root));
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
  try {
    Deno.writeTextFileSync(`${markerOf(root)}/owner.json`, serialise(record), { mode: 0o600 });
  } catch (error) {
    removeMarker(root);
    throw error;
  }
  return true;
}

/** Replaces the record of a lock that the caller may change, and puts its marker back if that has gone. */
export function rewriteMarker(store: Store, root: string, record: LockRecord): void {
  if (createMarker(root, record)) return;
  const path = `${markerOf(root)}/owner.json`;
  try {
    // A draft that a crash left inside the marker would stop the Python tool from releasing it.
    publish(path, serialise(record), 0o600, draftOf(store));
  } catch {
    publish(path, serialise(record), 0o600); // The state directory is read-only, or on another file system.
  }
}

export function removeMarker(root: string): void {
  removeTree(markerOf(root));
}

/** Where `.git` is read-only, a marker hides itself. The Python tool cannot release it until that file is gone. */
export function hideMarker(root: string): void {
  const rule = `${markerOf(root)}/.gitignore`;
  if (excludeFromGit(root)) removeTree(rule);
  else ifPresent(() => Deno.writeTextFileSync(rule, "*\n"));
}

/** Hides what matches an ignore rule from `git status`, in every worktree. False where `.git` is read-only. */
export function excludeFromGit(root: string, line: string = `/${MARKER}/`): boolean {
  const commonDir = checkoutAt(root)?.commonDir;
  if (!commonDir) return true;
  try {
    const text = readText(`${commonDir}/info/exclude`) ?? "";
    if (text.split(/\r?\n/).includes(line)) return true;
    Deno.mkdirSync(`${commonDir}/info`, { recursive: true });
    Deno.writeTextFileSync(`${commonDir}/info/exclude`, `${/[^\n]$/.test(text) ? "\n" : ""}${line}\n`, {
      append: true,
    });
    return true;
  } catch {
    return false;
  }
}

function serialise(record: LockRecord): string {
  return `${canonicalJson(record, 2)}\n`;
}

/** One name serves all: drafts here are written only inside {@link exclusively}. */
function draftOf(store: Store): string {
  return `${store.directory}/lock.draft`;
}

function removeTree(path: string): void {
  if (lstat(path)) ifPresent(() => Deno.removeSync(path, { recursive: true }));
}
