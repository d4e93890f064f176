/** The first-come queue behind `acquire --wait`. A waiter that dies or stops polling drops out. @module */

import { DAY, SECOND } from "../duration.ts";
import { describeProcess, livenessOf } from "./liveness.ts";
import { timestamp } from "./marker.ts";
import type { Store } from "./store.ts";

/** Someone who waits for a lock. */
export interface Waiter {
  /** Their place: lower goes first. */
  readonly ticket: number;
  /** Who waits. */
  readonly owner: string;
  /** Their session, if they are an agent. */
  readonly session: string | null;
  /** What they want the lock for. */
  readonly reason: string;
  /** When they joined, as an ISO time. */
  readonly since: string;
}

/** Drops waiters whose process cannot be seen from here, or is stopped. */
const LONGEST_SILENCE = 5 * SECOND;

export function joinQueue(
  store: Store,
  root: string,
  { owner, session, reason }: Omit<Waiter, "ticket" | "since">,
): number {
  // One who cannot record a place still lets those go first who are here already.
  if (!store.writable) return (readQueue(store, root).at(-1)?.ticket ?? 0) + 1;
  const now = Date.now();
  store.run("DELETE FROM waiters WHERE seen_at < ?", now - 7 * DAY);
  const process = JSON.stringify({ host: Deno.hostname(), pid: Deno.pid, ...describeProcess(Deno.pid), seenAt: now });
  return store.run(
    "INSERT INTO waiters (root, owner, session, reason, process, since, seen_at) VALUES (?, ?, ?, ?, ?, ?6, ?6)",
    ...[root, owner, session, reason, process, now],
  ).id;
}

export function stayInQueue(store: Store, ticket: number): void {
  store.run("UPDATE waiters SET seen_at = ? WHERE id = ?", Date.now(), ticket);
}

export function leaveQueue(store: Store, ticket: number): void {
  store.run("DELETE FROM waiters WHERE id = ?", ticket);
}

/** Whether anyone has polled for `root` within `silence`. Unlike {@link readQueue}, it looks at no process. */
export function hasWaiter(store: Store, root: string, silence: number): boolean {
  return !!store.get("SELECT 1 FROM waiters WHERE root = ? AND abs(? - seen_at) < ?", root, Date.now(), silence);
}

export function readQueue(store: Store, root: string): Waiter[] {
  return store.all<Omit<Waiter, "since"> & { process: string; since: number }>(
    `SELECT id AS ticket, owner, session, reason, process, since FROM waiters
     WHERE root = ? AND abs(? - seen_at) < ? ORDER BY id`,
    ...[root, Date.now(), LONGEST_SILENCE],
  )
    .filter(({ process }) => livenessOf(JSON.parse(process)) !== "gone")
    .map(({ process: _, since, ...waiter }) => ({ ...waiter, since: timestamp(since) }));
}
