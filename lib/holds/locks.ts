/**
 * Reads locks. The marker is the truth while it is there. A lock that we took is also *backed* by its registry
 * entry and a row, so it stands when `git clean -fdx` removes the marker or a crash leaves it half made.
 *
 * @module
 */

import { canonical, childOf, isWithin } from "../checkout/paths.ts";
import { listDirectory, lstat, readText } from "../files.ts";
import { type Lock, type LockRecord, markerOf, readMarker, readRecord } from "./marker.ts";
import { rangeBelow, type Store } from "./store.ts";

export function readLock(store: Store, root: string): Lock {
  const lock = readMarker(root);
  if (lock.kind === "held") return lock;
  const record = readBacking(store, root);
  if (!record) return lock;
  // An empty `owner.json` is a write that was cut short. One with anything else in it is damage.
  return lock.kind === "damaged" && lstat(`${markerOf(root)}/owner.json`)?.size ? lock : { kind: "held", record };
}

export function readBacking(store: Store, root: string): LockRecord | undefined {
  const row = store.get<{ entry: string; id: string; identity: string }>(
    "SELECT entry, lock_id AS id, identity FROM locks WHERE root = ? AND lock_id NOT NULL",
    root,
  );
  if (!row || row.identity !== identityOf(root) || readText(receiptOf(root))?.includes(row.id)) return undefined;
  const record = readRecord(`${registryOf(store)}/${row.entry}`);
  return record?.lock_id === row.id ? record : undefined;
}

export function registryOf(store: Store): string {
  return `${store.directory}/locks`;
}

/** Where a release that could not write the store says so, in a folder that hides itself from Git. */
export function receiptOf(root: string): string {
  return childOf(root, ".agent-lock-released/.gitignore");
}

/** Tells a directory from a later one of the same name, so a fresh clone does not inherit a lock. */
export function identityOf(root: string): string {
  const info = lstat(root);
  return `${info?.ino}:${info?.birthtime?.getTime()}`;
}

/** Remembers a root whose marker may have been made where the store is read-only, so that `list` finds it. */
export function rememberRoot(store: Store, root: string): void {
  store.run("INSERT OR IGNORE INTO locks (root) VALUES (?)", root);
}

/** Lets a lock end with its marker. The next `check` backs it again if the marker is still there. */
export function dropBacking(store: Store, root: string): void {
  store.run("UPDATE locks SET lock_id = NULL WHERE root = ?", root);
}

/** Roots that may be locked: all that the store or the registry knows, or those below a directory. */
export function knownRoots(store: Store, directory?: string): string[] {
  const rows = directory
    ? store.all<{ root: string }>("SELECT root FROM locks WHERE root > ? AND root < ?", ...rangeBelow(directory))
    : store.all<{ root: string }>("SELECT root FROM locks");
  const registered = foreignEntries(store).filter((root) =>
    !directory || (root !== directory && isWithin(root, directory))
  );
  return [...new Set([...rows.map(({ root }) => root), ...registered])];
}

/** The roots of registry entries that have no row: the Python tool's. */
function foreignEntries(store: Store): string[] {
  if (!store.path) return [];
  const ours = new Set(
    store.get<{ all: string | null }>(`SELECT group_concat(entry) AS "all" FROM locks`)?.all?.split(","),
  );
  return listDirectory(registryOf(store))
    .filter(({ name }) => name.endsWith(".json") && !ours.has(name))
    .flatMap(({ name }) => readRecord(`${registryOf(store)}/${name}`) ?? [])
    .map(({ root }) => canonical(root));
}
