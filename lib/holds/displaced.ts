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
  readonly authors: readonly Actor[];
}

export function recordDisplaced(store: Store, call: number, { path, ...version }: Displaced, now: number): void {
  store.run("INSERT OR REPLACE INTO scopes VALUES (?, ?, ?, 'displaced', ?)", path, now, call, JSON.stringify(version));
}

export function authorsIfReturned(store: Store, path: string, content: string): Actor[] | undefined {
  const row = store.get<{ carried: string }>(
    `SELECT carried FROM (SELECT * FROM scopes WHERE path = ? ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
     WHERE reach = 'displaced' AND carried ->> 'content' = ?`,
    ...[path, content],
  );
  return row && JSON.parse(row.carried).authors;
}
