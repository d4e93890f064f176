/** Who made each stash entry, and whose work is in it. An entry is matched to the call during which it appeared. @module */

import type { Checkout } from "../checkout/repository.ts";
import type { StashEntry } from "../checkout/stash.ts";
import { founderOf } from "./authorship.ts";
import { type Actor, PERSON } from "./sessions.ts";
import type { Store } from "./store.ts";

/** The authors of each stashed path. */
export type Stashed = Readonly<Record<string, readonly Actor[]>>;

export interface OwnedStash {
  /** Absent for an entry that the command being judged is about to make. */
  readonly commit?: string;
  readonly maker: Actor;
  /** Absent if no hook saw the entry made. */
  readonly files?: Stashed;
}

/** What a call that may make an entry starts from. */
export interface StashOrigin {
  readonly commonDir: string;
  readonly branch: string;
  /** The commits of the entries that are there already. */
  readonly earlier: readonly string[];
}

interface Stashing {
  readonly session: string;
  readonly agent: string | null;
  readonly branch: string;
  readonly earlier: string;
  readonly authors: string;
  readonly from: number;
  readonly until: number;
}

export function recordStashing(store: Store, call: number, origin: StashOrigin, files: Stashed): void {
  store.run(
    "INSERT INTO stashings VALUES (?, ?, ?, ?, ?)",
    ...[call, origin.commonDir, origin.branch, origin.earlier.join(" "), JSON.stringify(files)],
  );
}

export function withOwners(store: Store, checkout: Checkout, entries: readonly StashEntry[]): OwnedStash[] {
  const unmatched = store.all<Stashing>(
    `SELECT session, agent, branch, earlier, authors, started_at AS "from", ifnull(ended_at, deadline) AS until
     FROM stashings JOIN calls ON id = call WHERE repository = ? ORDER BY stashings.rowid DESC`,
    checkout.commonDir,
  );
  return entries.map((entry) => {
    const candidates = unmatched.filter((stashing) => couldHaveMade(stashing, entry));
    // Two worktrees never have one branch, so it tells calls apart that ran at once.
    const stashing = candidates.find(({ branch }) => branch === entry.branch) ?? candidates[0];
    if (!stashing) return { commit: entry.commit, maker: founderOf(store, checkout, entry.spans[0][0]) ?? PERSON };
    unmatched.splice(unmatched.indexOf(stashing), 1);
    const maker = { session: stashing.session, agent: stashing.agent ?? undefined };
    return { commit: entry.commit, maker, files: JSON.parse(stashing.authors) };
  });
}

function couldHaveMade({ from, until, earlier }: Stashing, entry: StashEntry): boolean {
  return entry.spans.some(([start, end]) => from <= end && start <= until) && !earlier.includes(entry.commit);
}
