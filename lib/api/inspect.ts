/** Looking at holds: one project's, or all. @module */

import { upFrom } from "../checkout/paths.ts";
import { type Duration, parseDuration } from "../duration.ts";
import { lstat } from "../files.ts";
import { identifyCaller } from "../holds/caller.ts";
import { obstacleIn } from "../holds/holder.ts";
import { leasedRoots } from "../holds/leases.ts";
import {
  excludeFromGit,
  exclusively,
  lockSite,
  removeBacking,
  rewriteMarker,
  writeBacking,
} from "../holds/lock_files.ts";
import { knownRoots, readLock } from "../holds/locks.ts";
import { readMarker } from "../holds/marker.ts";
import { closeGoneSessions } from "../holds/reaper.ts";
import { type Store, withStore } from "../holds/store.ts";
import {
  currentHolds,
  type HeldStatus,
  projectRoot,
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
  const threshold = parseDuration(options.waitThreshold ?? WAIT_THRESHOLD, "wait threshold");
  return withStore((store) => {
    closeGoneSessions(store, root);
    const holds = currentHolds(store, root, identifyCaller(store, options.session));
    return { ...statusOf(store, root, obstacleIn(holds) ?? holds.lock, threshold), ...relatedLocks(store, root) };
  });
}

/** Every lock and live lease of this user, sorted by root. */
export async function list(options: SessionOptions = {}): Promise<HeldStatus[]> {
  const { statuses, amiss } = withStore((store) => {
    const caller = identifyCaller(store, options.session);
    const locked = knownRoots(store);
    const below = Map.groupBy(
      locked.flatMap((root) => [...upFrom(root)].slice(1).map((above) => [above, root])),
      ([above]) => above,
    );
    const statuses = [...new Set([...locked, ...leasedRoots(store)])].sort().flatMap((root) => {
      const { lock, lease } = currentHolds(store, root, caller);
      const status = statusOf(store, root, lock ?? (lease?.session.state === "active" ? lease : undefined));
      const descendants = below.get(root)?.map(([, nested]) => nested) ?? [];
      return status.locked ? [{ ...status, ...relatedLocks(store, root, descendants) }] : [];
    });
    return { statuses, amiss: locked.filter((root) => isAmiss(store, root)) };
  });
  for (const root of amiss) await catchUp(root);
  return statuses;
}

/** Whether a root's marker and its backing disagree. */
function isAmiss(store: Store, root: string): boolean {
  if (!store.writable) return false;
  const row = store.get<{ id: string | null }>("SELECT lock_id AS id FROM locks WHERE root = ?", root);
  const marker = readMarker(root);
  if (marker.kind === "held") return row?.id !== marker.record.lock_id;
  return marker.kind === "free" || readLock(store, root).kind === "held";
}

/** Mends what a sandbox, a crash or `git clean` left undone: the registry, the exclude entry and the marker. */
export async function catchUp(root: string): Promise<void> {
  const site = await lockSite(root);
  withStore((store) => {
    const isKnown = readMarker(root).kind !== "free" || lstat(`${store.directory}/locks/${site.entry}`) ||
      store.get("SELECT 1 FROM locks WHERE root = ?", root);
    if (!isKnown || !isAmiss(store, root)) return;
    exclusively(store, () => {
      const lock = readLock(store, root);
      if (lock.kind === "free") removeBacking(store, site);
      if (lock.kind !== "held") return;
      excludeFromGit(root);
      if (readMarker(root).kind === "held") writeBacking(store, site, lock.record);
      else rewriteMarker(store, root, lock.record);
    });
  });
}
