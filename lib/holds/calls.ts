/** When each actor's calls ran, and where they could write. @module */

import type { OwnCommand } from "../shell/effects.ts";
import { type Actor, LONGEST_SILENCE } from "./sessions.ts";
import type { Store } from "./store.ts";

/**
 * How a call reaches a path: it writes that `file`, writes below that `tree`, `maybe` writes below it, makes it
 * `gone`, brings it an `arrival` whose files keep their old times, has `cleared` it of others' work or `displaced`
 * that, or makes a `new` checkout at or below it.
 */
export type Reach = "file" | "tree" | "maybe" | "gone" | "arrival" | "cleared" | "displaced" | "new";

export interface Scope {
  readonly path: string;
  readonly reach: Reach;
  /** Whose work lands there, if not the caller's: it was moved, or comes out of the stash. */
  readonly carried?: readonly Actor[];
}

export interface NewCall {
  readonly key: string;
  readonly timeout?: number;
  /** Its command, if it goes on after the tool returns. */
  readonly background?: string;
  /** Absent for a file tool. */
  readonly own?: readonly OwnCommand[];
  readonly scopes: readonly Scope[];
  /** It waits for the person's word, and counts as abandoned unless its end is reported. */
  readonly asked?: boolean;
}

const LONGEST_COMMAND = 500;

/** Returns the call's id. A client that runs the hook twice announces one call twice. */
export function beginCall(store: Store, { session, agent }: Actor, call: NewCall, now: number): number {
  const deadline = now + (call.timeout ?? LONGEST_SILENCE);
  const id = store.get<{ id: number }>(
    "UPDATE calls SET deadline = ? WHERE session = ? AND ended_at IS NULL AND key = ? AND agent IS ? RETURNING id",
    ...[deadline, session, call.key, agent ?? null],
  )?.id ?? store.run(
    "INSERT INTO calls (session, agent, key, started_at, deadline, background, own, abandoned) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    ...[session, agent ?? null, call.key, now, deadline, call.background?.slice(0, LONGEST_COMMAND) ?? null],
    call.own ? JSON.stringify(call.own) : null,
    call.asked ? 1 : null,
  ).id;
  for (const { path, reach, carried } of call.scopes) {
    store.run(
      "INSERT OR REPLACE INTO scopes VALUES (?, ?, ?, ?, ?)",
      ...[path, reach === "arrival" ? 0 : now, id, reach, carried ? JSON.stringify(carried) : null],
    );
  }
  return id;
}

/** Ends a call whose tool has returned, and gives its scopes. Background work that is known to write stays open. */
export function finishCall(store: Store, session: string, key: string, now: number): Scope[] {
  return store.all<{ id: number; background: string | null }>(
    "SELECT id, background FROM calls WHERE session = ? AND ended_at IS NULL AND key = ?",
    ...[session, key],
  ).flatMap(({ id, background }) => {
    const scopes = store.all<Scope>(
      "SELECT path, reach FROM scopes WHERE call = ? AND reach NOT IN ('cleared', 'displaced')",
      id,
    );
    // A dev server may write, but must not hold the checkout or be taken for the author of all that changes.
    const goesOn = background && scopes.every(({ reach }) => reach !== "maybe");
    if (!scopes.length) dropCall(store, id);
    else store.run("UPDATE calls SET ended_at = ?, abandoned = NULL WHERE id = ?", goesOn ? null : now, id);
    return scopes;
  });
}

export function isAnnouncedSince(store: Store, session: string, key: string, time: number): boolean {
  return !!store.get(
    `SELECT 1 FROM calls JOIN scopes ON call = id
     WHERE session = ? AND ended_at IS NULL AND key = ? AND scopes.started_at BETWEEN ? AND ?`,
    ...[session, key, time, Date.now()],
  );
}

export function endCall(store: Store, id: number, at: number, abandoned: boolean): void {
  store.run("UPDATE calls SET ended_at = ?, abandoned = ? WHERE id = ? AND ended_at IS NULL", at, +abandoned, id);
}

/** An actor that calls again has had its answer to any question. */
export function endAskedCalls(store: Store, { session, agent }: Actor, key: string, now: number): void {
  store.run(
    "UPDATE calls SET ended_at = ? WHERE session = ? AND ended_at IS NULL AND agent IS ? AND abandoned AND key != ?",
    ...[now, session, agent ?? null, key],
  );
}

/** The calls of file tools whose end has not been heard of. */
export function openFileCalls(store: Store): (Actor & { id: number; startedAt: number; paths: string[] })[] {
  return store.all<{ id: number; session: string; agent: string | null; startedAt: number; paths: string }>(
    `SELECT id, session, agent, max(scopes.started_at) AS startedAt, json_group_array(DISTINCT path) AS paths
     FROM calls INDEXED BY open_calls CROSS JOIN scopes ON call = id
     WHERE ended_at IS NULL AND own IS NULL AND deadline > ? AND reach = 'file' GROUP BY session, id`,
    Date.now(),
  ).map(({ agent, paths, ...call }) => ({ ...call, agent: agent ?? undefined, paths: JSON.parse(paths) }));
}

export function dropCall(store: Store, id: number): void {
  store.run("DELETE FROM scopes WHERE call = ?", id);
  store.run("DELETE FROM calls WHERE id = ?", id);
}

/** Ends the calls of which no more was heard. If they were `abandoned`, the person may have worked meanwhile. */
export function endCalls(store: Store, { session, agent }: Actor, abandoned: boolean, now: number): void {
  store.run(
    `UPDATE calls SET ended_at = min(?, deadline), abandoned = ifnull(abandoned, ?)
     WHERE session = ? AND ended_at IS NULL AND agent IS ? AND background IS NULL`,
    ...[now, Number(abandoned), session, agent ?? null],
  );
}

/** Ends background calls other than those whose commands are still `running`. */
export function endBackgroundCalls(store: Store, session: string, running: readonly string[], now: number): void {
  store.run(
    `UPDATE calls SET ended_at = min(?1, deadline), deadline = min(?1, deadline) WHERE session = ?2
     AND ended_at IS NULL AND background NOT NULL AND background NOT IN (SELECT value FROM json_each(?3))`,
    ...[now, session, JSON.stringify(running.map((command) => command.slice(0, LONGEST_COMMAND)))],
  );
}

export function isWritingInBackground(store: Store, session: string, now: number): boolean {
  return !!store.get(
    `SELECT 1 FROM calls WHERE session = ? AND ended_at IS NULL AND background NOT NULL AND deadline > ?
     AND EXISTS (SELECT 1 FROM scopes WHERE call = id)
     AND NOT EXISTS (SELECT 1 FROM scopes WHERE call = id AND reach = 'maybe')`,
    ...[session, now],
  );
}
