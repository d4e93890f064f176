import { DAY } from "../duration.ts";
import { lstat } from "../files.ts";
import type { Store } from "./store.ts";

const CALLS_KEPT = 7 * DAY;
const SESSIONS_KEPT = 90 * DAY;

/** Keeps the store from growing with the years. What it forgets becomes the person's, which is the safe side. */
export function prune(store: Store, now: number): void {
  const kept = store.get<{ id: number }>("SELECT id FROM calls WHERE started_at > ? LIMIT 1", now - CALLS_KEPT);
  const before = kept?.id ?? Number.MAX_SAFE_INTEGER;
  store.run("DELETE FROM scopes WHERE call < ?", before);
  store.run("DELETE FROM stashings WHERE call < ?", before);
  store.run("DELETE FROM calls WHERE id < ?", before);
  store.run("DELETE FROM notices WHERE at < ?", now - CALLS_KEPT);
  if (store.run("DELETE FROM sessions WHERE seen_at < ?", now - SESSIONS_KEPT).changes) {
    for (const table of ["subagents", "leases", "visits"]) {
      store.run(`DELETE FROM ${table} WHERE session NOT IN (SELECT id FROM sessions)`);
    }
  }
  // One checkout a time is enough to keep up with throw-away worktrees.
  const sample = store.get<{ root: string }>(
    "SELECT root FROM (SELECT DISTINCT root FROM visits) ORDER BY random() LIMIT 1",
  );
  if (sample && !lstat(sample.root)) {
    for (const table of ["edits", "visits", "leases"]) store.run(`DELETE FROM ${table} WHERE root = ?`, sample.root);
  }
}
