/**
 * One try at a lock.
 *
 * Invariant: of all who try at once, through us, the hook or the Python tool, in a sandbox or not, at most one wins.
 *
 * @module
 */

import { processEnvironment as env } from "../checkout/paths.ts";
import type { Caller } from "../holds/caller.ts";
import { type Hold, obstacleIn } from "../holds/holder.ts";
import { releaseLease, takeOverLease } from "../holds/leases.ts";
import { describeProcess } from "../holds/liveness.ts";
import {
  createMarker,
  excludeFromGit,
  exclusively,
  hideMarker,
  type LockSite,
  protocolRoot,
  removeBacking,
  removeMarker,
  rewriteMarker,
  writeBacking,
} from "../holds/lock_files.ts";
import { writeLog } from "../holds/log.ts";
import { isHeldByRun, type LockRecord, timestamp } from "../holds/marker.ts";
import { readQueue } from "../holds/queue.ts";
import type { Store } from "../holds/store.ts";
import type { AcquireOptions } from "./acquire.ts";
import { branchAt, currentHolds } from "./status.ts";

export interface Request {
  readonly site: LockSite;
  readonly caller: Caller;
  readonly options: AcquireOptions;
  readonly duration: number;
  readonly ttl: number;
}

/** Without an obstacle, the lock is free but others are ahead in the queue. */
export type Refused = { readonly obstacle?: Hold };
export type Outcome = { readonly record: LockRecord; readonly alreadyHeld: boolean } | Refused;

const PLATFORMS: Record<string, string> = { linux: "Linux", darwin: "Darwin", windows: "Windows" };
const NO_PROCESS = { owner_pid: null, owner_process_start: null, owner_pid_namespace: undefined };

export function attempt(store: Store, request: Request, ticket = Infinity): Outcome {
  const { site: { root }, options } = request;
  return exclusively(store, () => {
    const outcome = store.transaction(() => decide(store, request, ticket));
    if (!("record" in outcome)) return outcome;
    excludeFromGit(root);
    if (!outcome.alreadyHeld) return takeMarker(store, request, outcome.record) ?? outcome;
    if (!options.borrow) rewriteMarker(store, root, outcome.record);
    return outcome;
  });
}

/** Settles who gets the lock. Once this commits the lock stands, marker or not. */
function decide(store: Store, request: Request, ticket: number): Outcome {
  const { site, site: { root }, caller, options, ttl } = request;
  const holds = currentHolds(store, root, caller, ttl);
  const obstacle = obstacleIn(holds);
  if (obstacle) return { obstacle };

  const own = holds.lock?.kind === "lock" ? holds.lock.record : undefined;
  if (own && (options.borrow || own.lock_id === caller.lockId)) return { record: own, alreadyHeld: true };
  // The holder of the lease is whom the queue waits for, so it need not join it.
  if (!own && !holds.lease && readQueue(store, root).some((waiter) => waiter.ticket < ticket)) return {};

  const record = recordFor(request, own);
  if (holds.lapsed) takeOverLease(store, holds.lapsed, caller.session, Date.now());
  writeBacking(store, site, record);
  return { record, alreadyHeld: Boolean(own) };
}

/** Backs out if a rival who cannot write the store, or cannot be shut out of it, came first. */
function takeMarker(store: Store, { site, caller, options, ttl }: Request, record: LockRecord): Refused | undefined {
  const { root } = site;
  let created = false;
  try {
    created = createMarker(root, record);
  } finally {
    if (!created && store.writable) removeBacking(store, site);
  }
  if (!created) return { obstacle: currentHolds(store, root, caller, ttl).lock };
  // Without the store nothing shut the hook out. It records its lease and then looks for a marker; we do the reverse.
  const lease = store.writable ? undefined : currentHolds(store, root, caller, ttl).lease;
  if (lease && !lease.mine) {
    removeMarker(root);
    return { obstacle: lease };
  }
  if (!store.writable) hideMarker(root);
  store.transaction(() => {
    if (caller.session && !options.borrow) releaseLease(store, root, caller.session);
    writeLog(store, "acquire", root, caller.session ?? null, `${record.owner}: ${record.reason}`);
  });
}

/** A new record, or the session's `own` on new terms. */
function recordFor({ site: { root }, caller, options, duration }: Request, own?: LockRecord): LockRecord {
  const now = Date.now();
  return {
    version: 1,
    lock_id: crypto.randomUUID(),
    created_at: timestamp(now),
    ...own,
    root: protocolRoot(root),
    owner: options.owner ?? own?.owner ?? defaultOwner(),
    reason: options.reason,
    strategy: options.strategy ?? own?.strategy ?? "auto",
    updated_at: timestamp(now),
    expected_until: timestamp(now + duration),
    session: caller.session ?? null,
    branch: branchAt(root),
    host: Deno.hostname(),
    platform: PLATFORMS[Deno.build.os] ?? Deno.build.os,
    creator_pid: Deno.pid,
    ...(!own || isHeldByRun(own)) && NO_PROCESS,
    ...ownerProcess(options.ownerPid ?? caller.pid),
  };
}

export function defaultOwner(): string {
  return `${env("AGENT_NAME") ?? env("USER") ?? env("USERNAME") ?? "agent"}@${Deno.hostname()}`;
}

function ownerProcess(pid?: number): Partial<LockRecord> {
  if (!pid) return {};
  const { start, namespace } = describeProcess(pid);
  return { owner_pid: pid, owner_process_start: start ?? null, owner_pid_namespace: namespace ?? undefined };
}
