/** Messages that wait for a session's next call, and a memory of those that are said only once. @module */

import type { Store } from "./store.ts";

export function leaveNotice(store: Store, session: string, text: string): void {
  store.run("INSERT OR REPLACE INTO notices VALUES (?1, ?2, ?2, ?3)", session, text, Date.now());
}

export function takeNotices(store: Store, session: string): string[] {
  const waiting = store.all<{ text: string }>("SELECT text FROM notices WHERE session = ? AND text NOT NULL", session);
  if (waiting.length) store.run("DELETE FROM notices WHERE session = ? AND text NOT NULL", session);
  return waiting.map(({ text }) => text);
}

/** Whether this is the first time that `key` comes up for the session. */
export function isFirstTime(store: Store, session: string, key: string): boolean {
  return !store.writable ||
    store.run("INSERT OR IGNORE INTO notices VALUES (?, ?, NULL, ?)", session, key, Date.now()).changes > 0;
}
