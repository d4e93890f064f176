/** Sets the record of calls against a file's times, to say who changed it. @module */

import { isWithin, parentOf, upFrom } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { SECOND } from "../duration.ts";
import { lstat } from "../files.ts";
import type { Reach } from "./calls.ts";
import { type Actor, distinctActors, PERSON } from "./sessions.ts";
import type { Store } from "./store.ts";

/** How many of the calls that began last on a path are considered. It keeps the search short in a long history. */
export const RECENT_CALLS = 64;
/** Calls that a client runs side by side are announced within this span. */
const ONE_BATCH = 2 * SECOND;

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

/** Who made a repository, if that call was still running at `time`: a clone, a copy, or a test's fixture. */
export function founderOf(store: Store, { commonDir }: Checkout, time: number): Actor | undefined {
  const born = lstat(commonDir)?.birthtime?.getTime() ?? 0;
  const founder = upFrom(commonDir).map((place) =>
    store.get<{ session: string; agent: string | null }>(
      `SELECT session, agent FROM scopes JOIN calls ON id = call WHERE path = ?1 AND scopes.started_at BETWEEN 1 AND ?2
       AND ended_at >= max(?2, ?3) AND abandoned IS NULL`,
      ...[place, born, time],
    )
  ).find(Boolean);
  return founder && { session: founder.session, agent: founder.agent ?? undefined };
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

/** Names authors in one checkout. Files that were written together ask the same of their directories, and only once. */
export class Authorship {
  readonly #aroundDirectory = new Map<string, Overlap[]>();
  #born?: number;

  constructor(readonly store: Store, readonly checkout: Checkout) {}

  /** Who changed or deleted `path` at a time: the calls that came closest to naming it, or else the person. */
  of(path: string, at: number, deleted: boolean): Actor[] {
    const around = upFrom(parentOf(path)).flatMap((place) =>
      this.#aroundDirectory.getOrInsertComputed(`${at} ${deleted} ${place}`, () => this.#overlaps(place, at, deleted))
    );
    return closestAuthors(path, [...this.#overlaps(path, at, deleted), ...around]);
  }

  #overlaps(place: string, at: number, deleted: boolean): Overlap[] {
    const { root, gitDir } = this.checkout;
    // Some times come in whole seconds.
    const latest = at % SECOND ? at : at + SECOND;
    // A call from further up counts only if it may have created the checkout.
    const born = isWithin(place, root) ? Infinity : this.#born ??= lstat(gitDir)?.birthtime?.getTime() ?? 0;
    // A moved file keeps its times, which lie ahead if the clock has been set back since.
    return this.store.all<Overlap>(
      `SELECT path, reach, carried, session, agent, ifnull(abandoned, ended_at IS NULL AND deadline < ?5) AS abandoned,
        ?3 <= iif(background NOT NULL AND reach = 'file', deadline, ifnull(ended_at, deadline))
          OR (reach = 'arrival' AND ?3 > ?5) AS during,
        (ended_at IS NULL OR abandoned NOT NULL) AND background IS NULL AND EXISTS (SELECT 1 FROM calls later
          WHERE later.id > calls.id AND later.session = calls.session AND later.agent IS calls.agent
          AND later.started_at BETWEEN calls.started_at + ${ONE_BATCH} AND ?3) AS passedOver
       FROM (SELECT * FROM scopes WHERE path = ?1 AND started_at <= ?2 ORDER BY started_at DESC LIMIT ${RECENT_CALLS})
       JOIN calls ON id = call WHERE reach NOT IN ('cleared', 'displaced') AND calls.started_at <= ?5
       AND (during OR (?4 AND reach = 'gone'))`,
      ...[place, Math.min(latest, born), at, Number(deleted), Date.now()],
    );
  }
}

function closestAuthors(path: string, overlaps: readonly Overlap[]): Actor[] {
  // A deletion leaves only its directory's time, which later changes there overwrite.
  const distance = ({ path: place, reach, during, passedOver }: Overlap) =>
    passedOver && during ? 4 : reach === "maybe" ? 3 : !during ? 2 : place === path ? 0 : 1;
  const closest = Math.min(...overlaps.map(distance));
  const authors = overlaps.filter((overlap) => distance(overlap) === closest).flatMap((overlap): Actor[] => [
    ...overlap.carried
      ? JSON.parse(overlap.carried)
      : [{ session: overlap.session, agent: overlap.agent ?? undefined }],
    ...closest === 4 || (overlap.abandoned && !overlaps.some((other) => vouchesFor(other, overlap))) ? [PERSON] : [],
  ]);
  return authors.length ? distinctActors(authors) : [PERSON];
}

/** A call that is known to have run then shows that its actor was at work, whatever became of another. */
function vouchesFor({ session, agent, during, abandoned, passedOver }: Overlap, other: Overlap): boolean {
  return !!during && !abandoned && !passedOver && session === other.session && agent === other.agent;
}
