/**
 * Others' work that a command took out of a file. If the same bytes come back, as when an agent sets a change aside to
 * run a test without it, they are still their authors'.
 *
 * @module
 */

import { RECENT_CALLS } from "./authorship.ts";
import type { Actor } from "./sessions.ts";
import type { Store } from "./store.ts";

export interface Displaced {
  readonly path: string;
  /** A blob id. */
  readonly content: string;
  readonly head: string | null;
  readonly authors: readonly Actor[];
}

export function recordDisplaced(store: Store, call: number, { path, ...version }: Displaced, now: number): void {
  store.run("INSERT OR REPLACE INTO scopes VALUES (?, ?, ?, 'displaced', ?)", path, now, call, JSON.stringify(version));
}

/** The bytes count as returned only if one of their `writers` took them away, and nothing was committed since. */
export function authorsIfReturned(
  store: Store,
  { path, content, head }: Omit<Displaced, "authors">,
  writers: readonly Actor[],
): Actor[] | undefined {
  const row = store.all<{ session: string; carried: string }>(
    `SELECT session, carried FROM (SELECT * FROM scopes WHERE path = ? ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
     JOIN calls ON id = call WHERE reach = 'displaced' AND carried ->> 'content' = ? AND carried ->> 'head' IS ?`,
    ...[path, content, head],
  ).find((taken) => writers.some(({ session }) => session === taken.session));
  return row && JSON.parse(row.carried).authors;
}

export function forgetDisplaced(store: Store, path: string): void {
  store.run("DELETE FROM scopes WHERE path = ? AND reach = 'displaced'", path);
}
