/** Who took, lost, forced or was refused what. @module */

import type { Store } from "./store.ts";

/** One thing that happened. */
export interface LogEntry {
  /** When, in epoch milliseconds. */
  readonly at: number;
  /** Such as `acquire`, `takeover`, `refuse` or `force-release`. */
  readonly action: string;
  /** The project it happened in. */
  readonly root: string | null;
  /** The session that acted. */
  readonly session: string | null;
  /** One line for people. */
  readonly detail: string;
}

/** Which entries to read. */
export interface LogFilter {
  /** Only this project's. */
  readonly root?: string;
  /** Only this action's. */
  readonly action?: string;
  /** How many of the newest. Defaults to 50. */
  readonly limit?: number;
}

const MOST_ROWS = 100_000;
const LONGEST_DETAIL = 500;
/** `doctor` stages conflicts under this name; they are not history. */
export const REHEARSAL = "project-lock-doctor";

export function writeLog(
  store: Store,
  action: string,
  root: string | null,
  session: string | null,
  detail: string,
): void {
  if (session?.startsWith(REHEARSAL)) return;
  const { id } = store.run(
    "INSERT INTO log (at, action, root, session, detail) VALUES (?, ?, ?, ?, ?)",
    ...[Date.now(), action, root, session, detail.slice(0, LONGEST_DETAIL)],
  );
  if (id > MOST_ROWS) store.run("DELETE FROM log WHERE id <= ?", id - MOST_ROWS);
}

/** The newest entries that pass the filter, oldest first. */
export function readLog(store: Store, { root, action, limit = 50 }: LogFilter): LogEntry[] {
  return store.all<LogEntry>(
    `SELECT at, action, root, session, detail FROM log WHERE (?1 IS NULL OR root = ?1) AND (?2 IS NULL OR action = ?2)
     ORDER BY id DESC LIMIT ?3`,
    ...[root ?? null, action ?? null, limit],
  ).reverse().map((entry) => ({ ...entry }));
}
