/** A hold as `check` and `list` report it, in the JSON of lock protocol version 1. @module */

import { upFrom } from "../checkout/paths.ts";
import { readHead } from "../checkout/refs.ts";
import { checkoutAt } from "../checkout/repository.ts";
import { MINUTE } from "../duration.ts";
import { lstat } from "../files.ts";
import { type Hold, type Holds, readHolds, type Viewer } from "../holds/holder.ts";
import type { Lease } from "../holds/leases.ts";
import { type Liveness, livenessOf } from "../holds/liveness.ts";
import { protocolRoot } from "../holds/lock_files.ts";
import { knownRoots, readLock } from "../holds/locks.ts";
import { isHeldByRun, type Lock, type LockRecord, markerOf, parseTime, timestamp } from "../holds/marker.ts";
import { readQueue, type Waiter } from "../holds/queue.ts";
import { closeIfGone, livenessOfSession } from "../holds/reaper.ts";
import type { Store } from "../holds/store.ts";
import { loadSettings } from "../settings.ts";
import { addWarning } from "../warnings.ts";

/** What is known of a hold. For a damaged marker the four required fields say `unknown`. */
export type HoldRecord = Pick<LockRecord, "lock_id" | "owner" | "reason" | "expected_until"> & Partial<LockRecord>;

/** A lock on a directory above or below the one asked about. */
export interface RelatedLock {
  /** The locked directory. */
  readonly root: string;
  /** Its record. */
  readonly lock: HoldRecord;
}

/** What every status has. */
export interface StatusBase {
  /** The Git top level, or outside Git the directory itself. */
  readonly root: string;
  /** Present if anything above or below is locked. */
  readonly related?: { readonly ancestors: RelatedLock[]; readonly descendants: RelatedLock[] };
  /** Present if anyone waits for the lock, first in line first. */
  readonly waiters?: Waiter[];
}

/** Nobody else holds the project. */
export interface FreeStatus extends StatusBase {
  /** Tells it from {@link HeldStatus}. */
  readonly locked: false;
}

/** The project has a lock, or another session's live lease. */
export interface HeldStatus extends StatusBase {
  /** Tells it from {@link FreeStatus}. */
  readonly locked: true;
  /** What kind of hold it is. */
  readonly kind: "lock" | "lease" | "damaged";
  /** Whether the caller is the holder. */
  readonly mine: boolean;
  /** The estimate has passed. The lock stands all the same. */
  readonly overdue: boolean;
  /** What to do about it. */
  readonly recommendation: string;
  /** Whether the holder's process still runs. It never frees a lock. */
  readonly owner_process?: Liveness;
  /** The holder's agent client, if the hook has seen the session. */
  readonly client?: string;
  /** The state of the holder's session, if the hook has seen it. */
  readonly session_state?: "active" | "idle" | "closed";
  /** The record. A lease is given in the same shape. */
  readonly lock: HoldRecord;
}

/** Whether a project is held, and by whom. */
export type Status = FreeStatus | HeldStatus;

export const WAIT_THRESHOLD = 5 * MINUTE;

const DAMAGED: HoldRecord = {
  lock_id: "unknown",
  owner: "unknown",
  expected_until: "unknown",
  reason: "metadata unavailable",
};

export function leaseTtlAt(root?: string): number {
  const { leaseTtl, problems } = loadSettings(root);
  problems.forEach(addWarning);
  return leaseTtl;
}

/** The holds on a root, once any holder whose process is gone has been closed. */
export function currentHolds(store: Store, root: string, viewer: Viewer, ttl: number = leaseTtlAt(root)): Holds {
  const read = () => readHolds(store, root, viewer, ttl, Date.now());
  const holds = read();
  const gone = [holds.lease?.session, holds.lock?.kind === "lock" ? holds.lock.session : undefined]
    .filter((session) => session && session.state !== "closed" && closeIfGone(store, session, root));
  if (!gone.length) return holds;
  // Where the store is read-only the dead session cannot be closed, but its lease is no obstacle.
  const after = read();
  return !store.writable && gone.includes(holds.lease?.session) ? { ...after, lease: undefined } : after;
}

export function statusOf(
  store: Store,
  root: string,
  hold: Hold | undefined,
  threshold: number = WAIT_THRESHOLD,
): Status {
  const waiters = readQueue(store, root);
  const base = { root: protocolRoot(root), ...waiters.length && { waiters } };
  if (!hold) return { locked: false, ...base };
  const held = { locked: true, ...base, kind: hold.kind, mine: hold.mine } as const;
  if (hold.kind === "damaged") {
    // A record is for its writer's eyes only.
    const user = lstat(markerOf(root))?.uid;
    const recommendation = typeof user === "number" && user !== Deno.uid() && Deno.uid() !== 0
      ? `another user of this machine (uid ${user}) holds it; ask them, or wait`
      : "lock is initializing or damaged; wait and inspect manually";
    return { ...held, overdue: false, recommendation, lock: DAMAGED };
  }
  const lock = hold.kind === "lock" ? hold.record : leaseRecord(hold);
  const timeLeft = parseTime(lock.expected_until) - Date.now();
  return {
    ...held,
    overdue: timeLeft < 0,
    recommendation: advice(lock, timeLeft, threshold),
    owner_process: ownerLiveness(hold, lock),
    ...hold.session && { client: hold.session.client, session_state: hold.session.state },
    lock,
  };
}

function advice({ strategy }: LockRecord, timeLeft: number, threshold: number): string {
  if (timeLeft < 0) return "overdue: contact the owner; force-clear only after verifying it is abandoned";
  if (strategy === "wait") return "wait for this worktree";
  return strategy === "auto" && timeLeft <= threshold ? "wait, then check again" : "use a separate worktree";
}

function ownerLiveness({ kind, session }: Exclude<Hold, { kind: "damaged" }>, lock: LockRecord): Liveness {
  // A resumed session runs in a new process, which only the store knows: the hook cannot rewrite a marker.
  const moved = session?.pid && session.pid !== lock.owner_pid && !isHeldByRun(lock) &&
    (!lock.owner_pid || session.pidSince > parseTime(lock.updated_at));
  return kind === "lease" || moved ? livenessOfSession(session!) : livenessOfLock(lock);
}

export function livenessOfLock(lock: LockRecord): Liveness {
  const { host, owner_pid: pid, owner_process_start: start, owner_pid_namespace: namespace } = lock;
  return livenessOf({
    host,
    pid: Number.isInteger(pid) ? pid : null,
    start,
    namespace,
    seenAt: parseTime(lock.updated_at),
  });
}

export function leaseRecord({ root, session, acquiredAt }: Lease): LockRecord {
  return {
    version: 1,
    lock_id: `lease-${session.id}`,
    root: protocolRoot(root),
    owner: `${session.client}@${session.host}`,
    reason: "writing here until its turn ends",
    strategy: "auto",
    created_at: timestamp(acquiredAt),
    updated_at: timestamp(session.seenAt),
    expected_until: timestamp(session.activeUntil),
    session: session.id,
    branch: branchAt(root),
    host: session.host,
    owner_pid: session.pid,
  };
}

export function branchAt(root: string): string | null {
  const checkout = checkoutAt(root);
  return (checkout && readHead(checkout).branch) ?? null;
}

/** The locks above and below a root, if there are any. */
export function relatedLocks(
  store: Store,
  root: string,
  below: string[] = knownRoots(store, root),
  seen: Map<string, Lock> = new Map(),
): Pick<Status, "related"> {
  const locksAt = (roots: string[]) =>
    roots.flatMap((other): RelatedLock[] => {
      const lock = seen.getOrInsertComputed(other, () => readLock(store, other));
      return lock.kind === "free"
        ? []
        : [{ root: protocolRoot(other), lock: lock.kind === "held" ? lock.record : DAMAGED }];
    });
  const related = { ancestors: locksAt([...upFrom(root)].slice(1)), descendants: locksAt(below.toSorted()) };
  return related.ancestors.length || related.descendants.length ? { related } : {};
}
