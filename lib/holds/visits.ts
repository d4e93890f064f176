/** Which sessions have worked in each checkout, and what they last saw of it. @module */

import { readSession, type Session } from "./sessions.ts";
import { rangeBelow, type Store } from "./store.ts";

export interface Visit {
  /** The branch and commit that it saw at `seenAt`. */
  readonly head: string;
  readonly seenAt: number;
  /** Whether it has been told of the person's changes. */
  readonly briefed: number;
}

export function readVisit(store: Store, root: string, session: string): Visit | undefined {
  return store.get("SELECT head, seen_at AS seenAt, briefed FROM visits WHERE root = ? AND session = ?", root, session);
}

/** `wrote` says that a call may be writing there, and is remembered. */
export function recordVisit(
  store: Store,
  root: string,
  session: string,
  head: string,
  wrote: boolean,
  now: number,
): void {
  store.run(
    `INSERT INTO visits VALUES (?, ?, ?3, ?4, ?5, 0) ON CONFLICT DO UPDATE SET head = ?3, seen_at = ?4, wrote = wrote OR ?5`,
    ...[root, session, head, now, Number(wrote)],
  );
}

/** Whether this call is the one that may brief the session. */
export function claimBriefing(store: Store, root: string, session: string): boolean {
  return store.run("UPDATE visits SET briefed = 1 WHERE root = ? AND session = ? AND NOT briefed", root, session)
    .changes > 0;
}

/** The open sessions other than `caller` that work from `root` or have written there. */
export function othersAt(store: Store, root: string, caller: string, ttl: number, now: number): Session[] {
  return store.all<{ id: string }>(
    `SELECT id FROM sessions WHERE closed_at IS NULL AND id != ?2
     AND (place = ?1 OR id IN (SELECT session FROM visits WHERE root = ?1 AND wrote))`,
    ...[root, caller],
  ).flatMap(({ id }) => readSession(store, id, ttl, now) ?? []);
}

/** Whether a session in mid-turn has taken its work elsewhere, or only waits for `root` to come free. */
export function standsAside(store: Store, root: string, session: string): boolean {
  return !!store.get(
    `SELECT 1 WHERE EXISTS (SELECT 1 FROM leases WHERE session = ?2 AND root != ?1)
     OR EXISTS (SELECT 1 FROM calls WHERE session = ?2 AND ended_at IS NULL AND (own LIKE '%"wait"%' OR own LIKE '%"--wait%'))`,
    ...[root, session],
  );
}

export function visitedRootsBelow(store: Store, directory: string): string[] {
  return store.all<{ root: string }>(
    "SELECT DISTINCT root FROM visits WHERE root > ? AND root < ?",
    ...rangeBelow(directory),
  )
    .map(({ root }) => root);
}
