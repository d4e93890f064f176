/** The store: sessions, leases, edits and the log. `docs/formats.md` explains each table. @module */

import { SECOND } from "../duration.ts";
import { afterCorruption, Database, type Layout } from "./database.ts";
import { stateDirectory } from "./state_directory.ts";

export type Store = Database;

export const STORE: Layout = {
  file: "store.sqlite3",
  migrations: [`
CREATE TABLE sessions (id PRIMARY KEY, client, host, pid, pid_since, parent_pid, place, seen_at, mid_turn DEFAULT 0,
  closed_at, cleared_at, successor) WITHOUT ROWID;
CREATE TABLE subagents (id, session, running_until, PRIMARY KEY (id, session)) WITHOUT ROWID;
CREATE TABLE calls (id INTEGER PRIMARY KEY, session, agent, key, started_at, deadline, ended_at, abandoned, background,
  own);
CREATE INDEX open_calls ON calls (session) WHERE ended_at IS NULL;
CREATE TABLE scopes (path, started_at, call, reach, carried, PRIMARY KEY (path, started_at, call, reach))
  WITHOUT ROWID;
CREATE INDEX scopes_by_call ON scopes (call);
CREATE TABLE leases (root PRIMARY KEY, session, acquired_at) WITHOUT ROWID;
CREATE TABLE locks (root PRIMARY KEY, entry, lock_id, identity) WITHOUT ROWID;
CREATE TABLE waiters (id INTEGER PRIMARY KEY, root, owner, session, reason, process, since, seen_at);
CREATE TABLE visits (root, session, head, seen_at, wrote, briefed, PRIMARY KEY (root, session)) WITHOUT ROWID;
CREATE TABLE edits (root, path, serial, content, authors, stamp, changed_at, head, PRIMARY KEY (root, path, serial))
  WITHOUT ROWID;
CREATE TABLE stashings (call, repository, branch, earlier, authors);
CREATE TABLE notices (session, key, text, at, PRIMARY KEY (session, key)) WITHOUT ROWID;
CREATE TABLE log (id INTEGER PRIMARY KEY, at, action, root, session, detail)`],
};

export function openStore(directory: string = stateDirectory(), patience: number = 30 * SECOND): Store {
  return Database.open(directory, STORE, patience);
}

/** Opens the store for one piece of synchronous work. */
export function withStore<T>(work: (store: Store) => T): T {
  return afterCorruption(() => {
    using store = openStore();
    return work(store);
  });
}

/** The bounds between which every path below `directory` sorts, for `path > ? AND path < ?`. */
export function rangeBelow(directory: string): [string, string] {
  const stem = directory.replace(/\/$/, "");
  return [`${stem}/`, `${stem}0`];
}
