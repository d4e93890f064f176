/** Leases: a checkout held for a session while it is active. Callers change them inside a transaction. @module */

import { formatDuration } from "../duration.ts";
import { quoted } from "../text.ts";
import { writeLog } from "./log.ts";
import { leaveNotice } from "./notices.ts";
import { readSession, type Session } from "./sessions.ts";
import { rangeBelow, type Store } from "./store.ts";

/** A lease is live while its session is active, and lapsed otherwise. */
export interface Lease {
  readonly root: string;
  readonly session: Session;
  readonly acquiredAt: number;
}

export function readLease(store: Store, root: string, ttl: number, now: number): Lease | undefined {
  const row = store.get<{ session: string; at: number }>(
    "SELECT session, acquired_at AS at FROM leases WHERE root = ?",
    root,
  );
  const session = row && readSession(store, row.session, ttl, now);
  return session && { root, session, acquiredAt: row.at };
}

export function isLive(lease: Lease | undefined): lease is Lease {
  return lease?.session.state === "active";
}

/** The roots with a lease, live or lapsed: all of them, or those below a directory. */
export function leasedRoots(store: Store, directory?: string): string[] {
  const rows = directory
    ? store.all<{ root: string }>("SELECT root FROM leases WHERE root > ? AND root < ?", ...rangeBelow(directory))
    : store.all<{ root: string }>("SELECT root FROM leases");
  return rows.map(({ root }) => root);
}

export function rootsLeasedBy(store: Store, session: string): string[] {
  return store.all<{ root: string }>("SELECT root FROM leases WHERE session = ?", session).map(({ root }) => root);
}

export function claimLease(store: Store, root: string, session: string, now: number): void {
  store.run("INSERT OR REPLACE INTO leases VALUES (?, ?, ?)", root, session, now);
  writeLog(store, "lease", root, session, "");
}

/** Compare and delete: only the holder's lease goes. */
export function releaseLease(store: Store, root: string, session: string): void {
  store.run("DELETE FROM leases WHERE root = ? AND session = ?", root, session);
}

/** Takes a lapsed lease from its holder, on the record, and tells the holder at its next call. */
export function takeOverLease(store: Store, { root, session }: Lease, by: string | undefined, now: number): void {
  const silence = formatDuration(now - session.seenAt);
  releaseLease(store, root, session.id);
  writeLog(store, "takeover", root, by ?? null, `from ${session.client} session ${session.id}, silent for ${silence}`);
  leaveNotice(
    store,
    session.id,
    `Your lease on ${quoted(root)} lapsed after ${silence} of silence and was taken over. ` +
      "Files there may have changed: read them again before you edit.",
  );
}
