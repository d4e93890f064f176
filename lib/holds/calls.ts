/**
 * When each actor's calls ran and where they could write. Set against a file's times, this says who changed it.
 *
 * @module
 */

import { isWithin, upFrom } from "../checkout/paths.ts";
import { SECOND } from "../duration.ts";
import type { OwnCommand } from "../shell/effects.ts";
import { type Actor, LONGEST_SILENCE, PERSON } from "./sessions.ts";
import type { Store } from "./store.ts";

/**
 * How a call reaches a path: it writes that `file`, writes below that `tree`, `maybe` writes below it, makes it
 * `gone`, brings it an `arrival` whose files keep their old times, or has `cleared` it of others' work.
 */
export type Reach = "file" | "tree" | "maybe" | "gone" | "arrival" | "cleared";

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

/** When a change was made, and in which checkout. */
export interface Occasion {
  readonly root: string;
  /** When the checkout was created. A call from further up counts only if it may have created it. */
  born(): number;
  readonly at: number;
  readonly deleted: boolean;
}

/** How many of the calls that began last on a path are considered. It keeps the search short in a long history. */
const RECENT_CALLS = 64;
const LONGEST_COMMAND = 500;
/** Calls that a client runs side by side are announced within this span. */
const ONE_BATCH = 2 * SECOND;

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
    const scopes = store.all<Scope>("SELECT path, reach FROM scopes WHERE call = ?", id);
    // A dev server may write, but must not hold the checkout or be taken for the author of all that changes.
    const goesOn = background && scopes.every(({ reach }) => reach !== "maybe");
    if (!scopes.length) dropCall(store, id);
    else store.run("UPDATE calls SET ended_at = ?, abandoned = NULL WHERE id = ?", goesOn ? null : now, id);
    return scopes;
  });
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

/** The actors who were let through to write a file, and had not finished by `now`. */
export function writersOf(store: Store, path: string, now: number): Actor[] {
  return store.all<{ session: string; agent: string | null }>(
    `SELECT session, agent FROM (SELECT * FROM scopes WHERE path = ? ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
     JOIN calls ON id = call WHERE ifnull(ended_at, deadline) > ? AND ifnull(ended_at, 0) <= ? AND reach IN ('file', 'gone')`,
    // A call seems to end in the future after the clock is set back.
    ...[path, now, Date.now()],
  ).map(({ session, agent }) => ({ session, agent: agent ?? undefined }));
}

/** Whether a session has run anything at `root` since `time` that could have been a Git command. */
export function ranWideCall(store: Store, session: string, root: string, time: number): boolean {
  return !!store.get(
    `SELECT 1 FROM (SELECT * FROM scopes WHERE path = ? ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
     JOIN calls ON id = call WHERE session = ? AND ifnull(ended_at, deadline) >= ?`,
    ...[root, session, time],
  );
}

/** Whether a call that is known to have run cleared `path` between two of its versions. */
export function wasCleared(store: Store, path: string, after: number, before: number): boolean {
  return !!store.get(
    `SELECT 1 FROM scopes JOIN calls ON id = call WHERE path = ?1 AND scopes.started_at BETWEEN ?2 AND ?3
     AND reach = 'cleared' AND ended_at >= ?3 AND abandoned IS NULL`,
    ...[path, after, before],
  );
}

interface Overlap {
  readonly path: string;
  readonly reach: Reach;
  readonly carried: string | null;
  readonly session: string;
  readonly agent: string | null;
  readonly during: number;
  readonly abandoned: number | null;
  /** It was never reported done, and its actor had gone on to another call. Most likely it was turned down. */
  readonly passedOver: number;
}

/** Who changed `path` on that occasion: the calls that came closest to naming it, or else the person. */
export function authorsOf(store: Store, path: string, { root, born, at, deleted }: Occasion): Actor[] {
  // Some times come in whole seconds.
  const latest = at % SECOND ? at : at + SECOND;
  const overlaps = upFrom(path).flatMap((place) =>
    store.all<Overlap>(
      `SELECT path, reach, carried, session, agent, ifnull(abandoned, ended_at IS NULL AND deadline < ?5) AS abandoned,
        ?3 <= iif(background NOT NULL AND reach = 'file', deadline, ifnull(ended_at, deadline)) AS during,
        (ended_at IS NULL OR abandoned NOT NULL) AND background IS NULL AND EXISTS (SELECT 1 FROM calls later
          WHERE later.id > calls.id AND later.session = calls.session AND later.agent IS calls.agent
          AND later.started_at BETWEEN calls.started_at + ${ONE_BATCH} AND ?3) AS passedOver
       FROM (SELECT * FROM scopes WHERE path = ?1 AND started_at <= ?2 ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
       JOIN calls ON id = call WHERE reach != 'cleared' AND calls.started_at <= ?5 AND (during OR (?4 AND reach = 'gone'))`,
      ...[place, isWithin(place, root) ? latest : Math.min(latest, born()), at, Number(deleted), Date.now()],
    )
  ).toArray();

  // A deletion leaves only its directory's time, which later changes there overwrite.
  const distance = ({ path: place, reach, during, passedOver }: Overlap) =>
    passedOver && during ? 4 : reach === "maybe" ? 3 : !during ? 2 : place === path ? 0 : 1;
  const closest = Math.min(...overlaps.map(distance));
  const authors = overlaps.filter((overlap) => distance(overlap) === closest).flatMap((overlap): Actor[] => [
    ...overlap.carried
      ? JSON.parse(overlap.carried)
      : [{ session: overlap.session, agent: overlap.agent ?? undefined }],
    ...overlap.abandoned || closest === 4 ? [PERSON] : [],
  ]);
  return authors.length ? distinctActors(authors) : [PERSON];
}

export function distinctActors<T extends Actor>(actors: readonly T[]): T[] {
  return [...new Map(actors.map((actor) => [`${actor.session}\0${actor.agent ?? ""}`, actor])).values()];
}
