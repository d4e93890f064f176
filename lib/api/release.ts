/** Changing a lock that stands: renewing it, releasing it, or forcing it. @module */

import { type Duration, parseDuration } from "../duration.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { auditOverride } from "../holds/audit.ts";
import { type Caller, identifyCaller } from "../holds/caller.ts";
import type { Hold } from "../holds/holder.ts";
import { releaseLease } from "../holds/leases.ts";
import {
  excludeFromGit,
  exclusively,
  type LockSite,
  lockSite,
  protocolRoot,
  removeBacking,
  removeMarker,
  rewriteMarker,
  writeBacking,
} from "../holds/lock_files.ts";
import { readBacking, readLock } from "../holds/locks.ts";
import { writeLog } from "../holds/log.ts";
import { isHeldByRun, type LockRecord, sessionOf, timestamp } from "../holds/marker.ts";
import { leaveNotice } from "../holds/notices.ts";
import { currentSession } from "../holds/sessions.ts";
import { type Store, withStore } from "../holds/store.ts";
import { quoted } from "../text.ts";
import { requireText } from "../usage.ts";
import { addWarning } from "../warnings.ts";
import type { SessionOptions } from "./inspect.ts";
import { projectRoot } from "./root.ts";
import { currentHolds, leaseRecord, livenessOfLock } from "./status.ts";

/** How the caller shows that a lock is theirs. */
export interface ProofOptions extends SessionOptions {
  /** The id that `acquire` gave. The session that holds the lock needs none. */
  readonly lockId?: string;
}

/** Options of {@link renew}. */
export interface RenewOptions extends ProofOptions {
  /** The new estimate, counted from now. */
  readonly duration: Duration;
}

/** Options of {@link forceRelease}. */
export interface ForceOptions extends SessionOptions {
  /** Why the lock may go. It is written to the audit trail. */
  readonly reason: string;
  /** The id of the lock that was found abandoned. A damaged lock needs none. */
  readonly expectLockId?: string;
}

/** Sets a new estimate on the caller's lock, and returns its record. */
export async function renew(path: string, options: RenewOptions): Promise<LockRecord> {
  const duration = parseDuration(options.duration);
  return await changeHold(path, options, (store, site, hold) => {
    if (!hold || hold.kind === "lease") throw notHolder(site, "has no lock to renew: it was released, or never taken");
    const now = Date.now();
    const times = { updated_at: timestamp(now), expected_until: timestamp(now + duration) };
    // The checkout may have been moved, marker and all.
    const record = { ...proven(hold, options), ...times, root: protocolRoot(site.root) };
    writeBacking(store, site, record);
    excludeFromGit(site.root);
    rewriteMarker(store, site.root, record);
    return record;
  });
}

/** Releases the caller's lock, or else its lease. False if it had neither, or only shares the lock of a `run`. */
export function release(path: string = ".", options: ProofOptions = {}): Promise<boolean> {
  return changeHold(path, options, (store, site, hold, caller) => {
    if (!hold || (hold.kind === "lease" && (!hold.mine || options.lockId))) {
      removeBacking(store, site);
      return false;
    }
    const record = proven(hold, options);
    if (isLentByRun(record, caller)) return false;
    const isAnothers = hold.kind === "lock" && caller.session && hold.session && hold.session.id !== caller.session;
    // With no session of its own and no way to write, the caller is most likely the holder inside a sandbox.
    if (isAnothers || (!hold.mine && sessionOf(record) && (store.writable || caller.session))) {
      displace(store, hold, "release-by-id", "released with its id from another session", caller);
      return remove(store, site, hold);
    }
    try {
      remove(store, site, hold);
      writeLog(store, "release", site.root, caller.session ?? null, `${record.owner}: ${record.reason}`);
    } catch (error) {
      // Removing files takes no room, and whoever is to clear a full disk may need the checkout.
      if (hold.kind === "lease" || readLock(store, site.root).kind !== "free") throw error;
      addWarning(`The lock is released, but that could not be logged. ${messageOf(error)}`);
    }
    return true;
  });
}

/** Clears someone else's lock or lease, if it is still the one named and the audit trail can be written. */
export async function forceRelease(path: string, options: ForceOptions): Promise<boolean> {
  requireText(options.reason, "reason for a forced release");
  return await changeHold(path, options, (store, site, hold, caller) => {
    if (!hold) return false;
    const id = recordOf(hold)?.lock_id;
    if (id && !options.expectLockId) {
      throw notHolder(site, "can be forced only with the id that you found abandoned (--expect-lock-id)");
    }
    if (id && id !== options.expectLockId) throw notHolder(site, "is held under another lock id now: check it again");
    displace(store, hold, "force-release", options.reason, caller);
    return remove(store, site, hold);
  });
}

async function changeHold<T>(
  path: string,
  { session }: SessionOptions,
  change: (store: Store, site: LockSite, hold: Hold | undefined, caller: Caller) => T,
): Promise<T> {
  const site = await lockSite(projectRoot(path));
  return withStore((store) => {
    const caller = identifyCaller(store, session);
    return exclusively(store, () => {
      const { lock, lease } = currentHolds(store, site.root, caller);
      return change(store, site, lock ?? lease, caller);
    });
  });
}

/** A script's own acquire and release must not end the lock of the `run` around it. */
function isLentByRun(record: LockRecord, caller: Caller): boolean {
  return record.lock_id === caller.lockId && isHeldByRun(record) && livenessOfLock(record) !== "gone";
}

function recordOf(hold: Hold): LockRecord | undefined {
  return hold.kind === "damaged" ? undefined : hold.kind === "lock" ? hold.record : leaseRecord(hold);
}

function proven(hold: Hold, { lockId }: ProofOptions): LockRecord {
  if (lockId !== undefined) requireText(lockId, "lock id");
  const record = recordOf(hold);
  if (!record) throw notHolder(hold, "has a damaged lock, which only a forced release clears");
  if (lockId === undefined ? hold.mine : lockId === record.lock_id) return record;
  const gap = lockId === undefined
    ? "not by this session. If it is yours, give its --lock-id"
    : "under another lock id";
  throw notHolder(hold, `is held by ${quoted(record.owner)}, ${gap}`);
}

function notHolder({ root }: { root: string }, problem: string): ProjectLockError {
  return new ProjectLockError("not-holder", `${quoted(root)} ${problem}`);
}

function displace(store: Store, hold: Hold, action: string, reason: string, caller: Caller): void {
  const record = recordOf(hold);
  const session = record && sessionOf(record);
  const cleared = { cleared_lock_id: record?.lock_id ?? null, owner: record?.owner ?? null, session: session ?? null };
  auditOverride({ action, root: protocolRoot(hold.root), reason, ...cleared }, caller.session, store);
  if (!session || hold.mine) return;
  const notice = `Someone else released your hold on ${quoted(hold.root)}, giving the reason ${quoted(reason)}. ` +
    "Files there may have changed: read them again before you edit.";
  leaveNotice(store, currentSession(store, session), notice);
}

function remove(store: Store, site: LockSite, hold: Hold): true {
  if (hold.kind === "lease") {
    if (!store.writable) throw new ProjectLockError("store", `${store.readOnlyBecause}. The lease ends with the turn`);
    releaseLease(store, site.root, hold.session.id);
    return true;
  }
  // Another tool's lock is backed first, so that being killed halfway leaves it whole and not damaged.
  const isBacked = hold.kind === "lock" && readBacking(store, site.root)?.lock_id === hold.record.lock_id;
  if (hold.kind === "lock" && !isBacked) writeBacking(store, site, hold.record);
  removeMarker(site.root);
  removeBacking(store, site);
  return true;
}
