/** Taking a lock, at once or by waiting in line. @module */

import { processEnvironment as env } from "../checkout/paths.ts";
import { checkoutAt, readHead } from "../checkout/repository.ts";
import { type Duration, parseDuration, SECOND } from "../duration.ts";
import { ProjectLockError } from "../errors.ts";
import { type Caller, identifyCaller } from "../holds/caller.ts";
import { type Hold, obstacleIn, readHolds } from "../holds/holder.ts";
import { releaseLease, takeOverLease } from "../holds/leases.ts";
import { describeProcess } from "../holds/liveness.ts";
import {
  createMarker,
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
import { writeLog } from "../holds/log.ts";
import { type LockRecord, STRATEGIES, type Strategy, timestamp } from "../holds/marker.ts";
import { joinQueue, leaveQueue, readQueue, stayInQueue } from "../holds/queue.ts";
import { type Store, withStore } from "../holds/store.ts";
import { quoted } from "../text.ts";
import type { SessionOptions } from "./inspect.ts";
import { release, renew, requireText } from "./release.ts";
import { currentHolds, leaseTtlAt, projectRoot, relatedLocks, type Status, statusOf } from "./status.ts";
import { poll, type WaitingOptions } from "./wait.ts";

/** Options of {@link acquire}. */
export interface AcquireOptions extends SessionOptions, WaitingOptions {
  /** Why the lock is needed. Others see it. */
  readonly reason: string;
  /** How long the work should take. The lock does not end then; it shows as overdue. */
  readonly duration: Duration;
  /** Whether others should wait or use a worktree. Defaults to `auto`, which goes by the time left. */
  readonly strategy?: Strategy;
  /** Who holds it. Defaults to `<name>@<host>`. */
  readonly owner?: string;
  /** A process whose death means that the lock is abandoned. Defaults to the agent client's. */
  readonly ownerPid?: number;
  /** Wait in a first-come queue for this long, or with `true` for as long as it takes. */
  readonly wait?: Duration | boolean;
  /** Leave what the caller already holds as it is: its lock is not updated, and its lease outlasts the new lock. */
  readonly borrow?: boolean;
}

/** A lock that the caller holds. `await using` releases it, unless the caller held it already. */
export interface LockHandle extends AsyncDisposable {
  /** The record as it was written. */
  readonly record: LockRecord;
  /** The caller's session, or an enclosing `run`, had this lock before the call. */
  readonly alreadyHeld: boolean;
  /** Sets a new estimate, counted from now. */
  renew(duration: Duration): Promise<LockRecord>;
  /** Releases the lock. False if it was not held any more. */
  release(): Promise<boolean>;
}

/** Someone else holds the project, or is ahead in the queue for it. */
export class HeldError extends ProjectLockError {
  /** Who is in the way. */
  readonly status: Status;

  /** Describes the conflict that `status` shows. */
  constructor(status: Status) {
    const cause = status.locked ? `is held by ${quoted(status.lock.owner)}` : "has others waiting for it: try --wait";
    super("held", `${quoted(status.root)} ${cause}`);
    this.status = status;
  }
}

type Outcome = { readonly record: LockRecord; readonly alreadyHeld: boolean } | { readonly obstacle?: Hold };

interface Request {
  readonly site: LockSite;
  readonly caller: Caller;
  readonly options: AcquireOptions;
  readonly duration: number;
  readonly ttl: number;
}

const PLATFORMS: Record<string, string> = { linux: "Linux", darwin: "Darwin", windows: "Windows" };

/**
 * Locks the project at `path`. A session that holds it already keeps its lock and id.
 *
 * @throws {HeldError} if someone else holds it, or still does when the wait is over.
 * @example
 * ```ts
 * await using lock = await acquire(".", { reason: "migrate the schema", duration: "10m", wait: "2m" });
 * ```
 */
export async function acquire(path: string, options: AcquireOptions): Promise<LockHandle> {
  const duration = validate(options);
  const root = projectRoot(path);
  const caller = withStore((store) => identifyCaller(store, options.session));
  const request = { site: await lockSite(root), caller, options, duration, ttl: leaseTtlAt(root) };

  let outcome = withStore((store) => attempt(store, request));
  if (!("record" in outcome) && options.wait) outcome = await waitInLine(request);
  if (!("record" in outcome)) {
    const { obstacle } = outcome;
    throw new HeldError(withStore((store) => ({ ...statusOf(store, root, obstacle), ...relatedLocks(store, root) })));
  }

  const proof = { lockId: outcome.record.lock_id, session: caller.session };
  const { alreadyHeld } = outcome;
  let released = false;
  const handle: LockHandle = {
    ...outcome,
    renew: (duration) => renew(root, { ...proof, duration }),
    release: async () => !released && (released = await release(root, proof)),
    async [Symbol.asyncDispose]() {
      if (!alreadyHeld) await handle.release();
    },
  };
  return handle;
}

function validate({ reason, duration, strategy, owner, ownerPid, wait }: AcquireOptions): number {
  requireText(reason, "reason");
  if (owner !== undefined) requireText(owner, "owner");
  if (strategy && !STRATEGIES.includes(strategy)) {
    throw new ProjectLockError("usage", `The strategy must be one of ${STRATEGIES.join(", ")}`);
  }
  if (ownerPid !== undefined && !(Number.isSafeInteger(ownerPid) && ownerPid > 0)) {
    throw new ProjectLockError("usage", "The owner pid must be a whole number above zero");
  }
  if (wait && wait !== true) parseDuration(wait, "time to wait");
  return parseDuration(duration);
}

async function waitInLine(request: Request): Promise<Outcome> {
  const { site: { root }, caller, options, ttl } = request;
  const waiter = { owner: options.owner ?? defaultOwner(), session: caller.session ?? null, reason: options.reason };
  const ticket = withStore((store) => joinQueue(store, root, waiter));
  let outcome: Outcome = {};
  let renewedAt = performance.now();
  const look = (store: Store): Status | undefined => {
    if (performance.now() - renewedAt > SECOND) {
      stayInQueue(store, ticket);
      renewedAt = performance.now();
    }
    // Looking first keeps a long queue out of the critical section.
    const obstacle = obstacleIn(currentHolds(store, root, caller, ttl));
    outcome = obstacle ? { obstacle } : attempt(store, request, ticket);
    return "record" in outcome ? undefined : statusOf(store, root, outcome.obstacle);
  };
  try {
    await poll(look, options.wait === true ? Infinity : parseDuration(options.wait as Duration), options);
    return outcome;
  } finally {
    withStore((store) => leaveQueue(store, ticket));
  }
}

function attempt(store: Store, request: Request, ticket = Infinity): Outcome {
  const { site, site: { root }, caller, options, ttl } = request;
  const holdsNow = () => readHolds(store, root, caller, ttl, Date.now());
  return exclusively(store, () => {
    const outcome = store.transaction(() => decide(store, request, ticket));
    if (!("record" in outcome)) return outcome;
    excludeFromGit(root);
    if (outcome.alreadyHeld) {
      if (!options.borrow) rewriteMarker(store, root, outcome.record);
      return outcome;
    }

    let created = false;
    try {
      created = createMarker(root, outcome.record);
    } finally {
      if (!created && store.writable) removeBacking(store, site);
    }
    if (!created) return { obstacle: holdsNow().lock ?? { kind: "damaged", root, mine: false } };
    if (store.writable) return outcome;
    // Without the store nothing shut the hook out. It records its lease and then looks for a marker; we do the reverse.
    const { lease } = currentHolds(store, root, caller, ttl);
    if (!lease || lease.mine) return outcome;
    removeMarker(root);
    return { obstacle: lease };
  });
}

/** Settles who gets the lock. Once this commits the lock stands, marker or not. */
function decide(store: Store, request: Request, ticket: number): Outcome {
  const { site, site: { root }, caller, options, duration, ttl } = request;
  const holds = currentHolds(store, root, caller, ttl);
  const obstacle = obstacleIn(holds);
  if (obstacle) return { obstacle };

  const now = Date.now();
  const terms = { reason: options.reason, updated_at: timestamp(now), expected_until: timestamp(now + duration) };
  if (holds.lock?.kind === "lock") {
    if (options.borrow || !holds.exclusive) return { record: holds.lock.record, alreadyHeld: true };
    const { strategy = holds.lock.record.strategy, owner = holds.lock.record.owner } = options;
    const record = { ...holds.lock.record, ...terms, strategy, owner, ...ownerProcess(options.ownerPid ?? caller.pid) };
    writeBacking(store, site, record);
    return { record, alreadyHeld: true };
  }
  if (!holds.lease && readQueue(store, root).some((waiter) => waiter.ticket < ticket)) return {};

  const checkout = checkoutAt(root);
  const record: LockRecord = {
    version: 1,
    lock_id: crypto.randomUUID(),
    root: protocolRoot(root),
    owner: options.owner ?? defaultOwner(),
    strategy: options.strategy ?? "auto",
    created_at: timestamp(now),
    ...terms,
    session: caller.session ?? null,
    branch: (checkout && readHead(checkout).branch) ?? null,
    host: Deno.hostname(),
    platform: PLATFORMS[Deno.build.os] ?? Deno.build.os,
    creator_pid: Deno.pid,
    owner_pid: null,
    owner_process_start: null,
    ...ownerProcess(options.ownerPid ?? caller.pid),
  };
  if (holds.lapsed) takeOverLease(store, holds.lapsed, caller.session, now);
  if (holds.lease && !options.borrow) releaseLease(store, root, holds.lease.session.id);
  writeBacking(store, site, record);
  writeLog(store, "acquire", root, caller.session ?? null, `${record.owner}: ${record.reason}`);
  return { record, alreadyHeld: false };
}

export function defaultOwner(): string {
  return `${env("AGENT_NAME") ?? env("USER") ?? env("USERNAME") ?? "agent"}@${Deno.hostname()}`;
}

function ownerProcess(pid?: number): Partial<LockRecord> {
  if (!pid) return {};
  const { start, namespace } = describeProcess(pid);
  return { owner_pid: pid, owner_process_start: start ?? null, owner_pid_namespace: namespace ?? undefined };
}
