/** Messages that wait for a session's next call, and a memory of those that are said only once. @module */

import { HOUR } from "../duration.ts";
import { lstat } from "../files.ts";
import type { Store } from "./store.ts";

export function leaveNotice(store: Store, session: string, text: string): void {
  store.run("INSERT OR REPLACE INTO notices VALUES (?1, ?2, ?2, ?3)", session, text, Date.now());
}

export function takeNotices(store: Store, session: string): string[] {
  const waiting = store.all<{ text: string }>("SELECT text FROM notices WHERE session = ? AND text NOT NULL", session);
  if (waiting.length) store.run("DELETE FROM notices WHERE session = ? AND text NOT NULL", session);
  return waiting.map(({ text }) => text);
}

/** While this file exists, the installed command waits for the hook after a call and does not detach it. */
export function noticeFlagOf(stateDirectory: string, client: string): string {
  return `${stateDirectory}/${client}-notices`;
}

/** Raises the flag while a working session of `client` has a notice waiting, and lowers it otherwise. */
export function flagNotices(store: Store, client: string): void {
  const flag = noticeFlagOf(store.directory, client);
  const isDue = store.get(
    "SELECT 1 FROM notices JOIN sessions ON id = session WHERE text NOT NULL AND client = ? AND mid_turn AND seen_at > ?",
    ...[client, Date.now() - HOUR],
  );
  try {
    if (isDue) Deno.writeTextFileSync(flag, "");
    else if (lstat(flag)) Deno.removeSync(flag);
  } catch {
    // The verdict matters more than a prompt notice, and a hook that may write no file is never detached.
  }
}

/** Whether this is the first time that `key` comes up for the session. */
export function isFirstTime(store: Store, session: string, key: string): boolean {
  return !store.writable ||
    store.run("INSERT OR IGNORE INTO notices VALUES (?, ?, NULL, ?)", session, key, Date.now()).changes > 0;
}
