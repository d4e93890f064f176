/** Looking at holds: one project's, or all. @module */

import { childOf, upFrom } from "../checkout/paths.ts";
import { type Duration, parseDuration } from "../duration.ts";
import { lstat } from "../files.ts";
import { type Caller, identifyCaller } from "../holds/caller.ts";
import { obstacleIn } from "../holds/holder.ts";
import { isLive, leasedRoots } from "../holds/leases.ts";
import { knownRoots } from "../holds/locks.ts";
import type { Lock } from "../holds/marker.ts";
import { closeGoneSessions } from "../holds/reaper.ts";
import { type Store, withStore } from "../holds/store.ts";
import { isAmiss, mend } from "./mend.ts";
import { projectRoot } from "./root.ts";
import {
  currentHolds,
  type HeldStatus,
  leaseTtlAt,
  relatedLocks,
  type Status,
  statusOf,
  WAIT_THRESHOLD,
} from "./status.ts";

/** Options of every call that acts for a session. */
export interface SessionOptions {
  /** The session to act for. Defaults to the agent session that runs this process, if any. */
  readonly session?: string;
}

/** Options of {@link check}. */
export interface CheckOptions extends SessionOptions {
  /** With strategy `auto`, waiting is advised up to this much time left. Defaults to 5 minutes. */
  readonly waitThreshold?: Duration;
}

/**
 * Tells whether the project at `path` is held. Another session's live lease counts as a lock.
 *
 * @example
 * ```ts ignore
 * const status = check(".");
 * if (status.locked && !status.mine) console.log(status.recommendation);
 * ```
 */
export function check(path: string = ".", options: CheckOptions = {}): Status {
  const root = projectRoot(path);
  return withStore((store) => inspect(store, root, options));
}

/** {@link check}, for a caller that has the store open. */
export function inspect(store: Store, root: string, { session, waitThreshold }: CheckOptions): Status {
  const threshold = parseDuration(waitThreshold ?? WAIT_THRESHOLD, "wait threshold");
  closeGoneSessions(store, root);
  const holds = currentHolds(store, root, identifyCaller(store, session));
  return { ...statusOf(store, root, obstacleIn(holds) ?? holds.lock, threshold), ...relatedLocks(store, root) };
}

/** Every lock and live lease of this user, sorted by root. */
export async function list(options: SessionOptions = {}): Promise<HeldStatus[]> {
  const { statuses, amiss } = withStore((store) => {
    const known = knownRoots(store);
    return {
      statuses: statusesAt(store, known, identifyCaller(store, options.session)),
      amiss: known.filter((root) => isAmiss(store, root, true)),
    };
  });
  for (const root of amiss) await mend(root);
  return statuses;
}

/** What all roots share is read once: the user's settings, and the locks on their ancestors. */
function statusesAt(store: Store, known: string[], caller: Caller): HeldStatus[] {
  const usualTtl = leaseTtlAt();
  const pairs = known.flatMap((root) => [...upFrom(root)].slice(1).map((above) => ({ above, root })));
  const nested = Map.groupBy(pairs, ({ above }) => above);
  const seen = new Map<string, Lock>();
  return [...new Set([...known, ...leasedRoots(store).filter(lstat)])].sort().flatMap((root) => {
    const ttl = lstat(childOf(root, ".project-lock.json")) ? leaseTtlAt(root) : usualTtl;
    const { lock, lease } = currentHolds(store, root, caller, ttl);
    const status = statusOf(store, root, lock ?? (isLive(lease) ? lease : undefined));
    const below = nested.get(root)?.map(({ root }) => root) ?? [];
    return status.locked ? [{ ...status, ...relatedLocks(store, root, below, seen) }] : [];
  });
}
