/** Who holds a root, seen from one caller. The hook, the CLI and the library all ask here. @module */

import { isLive, type Lease, readLease } from "./leases.ts";
import { readLock } from "./locks.ts";
import { type LockRecord, sessionOf } from "./marker.ts";
import { currentSession, readSession, type Session } from "./sessions.ts";
import type { Store } from "./store.ts";

export type Hold =
  | { readonly kind: "damaged"; readonly root: string; readonly mine: false }
  | {
    readonly kind: "lock";
    readonly root: string;
    readonly mine: boolean;
    readonly record: LockRecord;
    /** Absent for a lock taken at a terminal, or by a session that no hook has seen. */
    readonly session?: Session;
  }
  | ({ readonly kind: "lease"; readonly mine: boolean } & Lease);

export interface Holds {
  readonly lock?: Exclude<Hold, { kind: "lease" }>;
  /** A live lease. */
  readonly lease?: Extract<Hold, { kind: "lease" }>;
  /** Another session's lease that nobody has taken over yet. */
  readonly lapsed?: Lease;
  /** The caller's session itself holds the lock, so it needs no lease. */
  readonly exclusive: boolean;
}

export interface Viewer {
  readonly session?: string;
  readonly lockId?: string;
}

export function readHolds(store: Store, root: string, viewer: Viewer, ttl: number, now: number): Holds {
  const found = readLock(store, root);
  const lease = readLease(store, root, ttl, now);
  const ownLease = lease?.session.id === viewer.session;
  const leases = lease && (ownLease || isLive(lease))
    ? { lease: { kind: "lease", mine: ownLease, ...lease } as const }
    : { lapsed: lease };
  if (found.kind === "free") return { ...leases, exclusive: false };
  if (found.kind === "damaged") return { ...leases, lock: { kind: "damaged", root, mine: false }, exclusive: false };

  const { record } = found;
  const named = sessionOf(record);
  const holder = named && currentSession(store, named);
  const exclusive = holder !== undefined && (holder === viewer.session || named === viewer.session);
  const session = holder ? readSession(store, holder, ttl, now) : undefined;
  const mine = exclusive || record.lock_id === viewer.lockId;
  return { ...leases, lock: { kind: "lock", root, mine, record, session }, exclusive };
}

/** The hold that keeps the caller out. Among those who share a lock through `run`, leases decide. */
export function obstacleIn({ lock, lease, exclusive }: Holds): Hold | undefined {
  if (lock && !lock.mine) return lock;
  return lease && !lease.mine && !exclusive ? lease : undefined;
}

/** Whether the store has a lease or a lock for `root`, live or not. */
export function hasRecordedHold(store: Store, root: string): boolean {
  return !!store.get(
    "SELECT 1 FROM leases WHERE root = ?1 UNION ALL SELECT 1 FROM locks WHERE root = ?1 AND lock_id NOT NULL",
    root,
  );
}
