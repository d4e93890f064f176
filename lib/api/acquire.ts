/** Taking a lock, at once or by waiting in line. @module */

import { type Duration, parseDuration, SECOND } from "../duration.ts";
import { ProjectLockError } from "../errors.ts";
import { identifyCaller } from "../holds/caller.ts";
import { obstacleIn } from "../holds/holder.ts";
import { lockSite } from "../holds/lock_files.ts";
import { writeLog } from "../holds/log.ts";
import { type LockRecord, STRATEGIES, type Strategy } from "../holds/marker.ts";
import { joinQueue, leaveQueue, stayInQueue } from "../holds/queue.ts";
import { type Store, withStore } from "../holds/store.ts";
import { quoted } from "../text.ts";
import { requireCount, requireText, usage } from "../usage.ts";
import { attempt, defaultOwner, type Outcome, type Refused, type Request } from "./attempt.ts";
import type { SessionOptions } from "./inspect.ts";
import { release, renew } from "./release.ts";
import { projectRoot } from "./root.ts";
import { currentHolds, leaseTtlAt, relatedLocks, type Status, statusOf } from "./status.ts";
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

/**
 * Locks the project at `path`. A session that holds it already keeps its lock and id.
 *
 * @throws {HeldError} if someone else holds it, or still does when the wait is over.
 * @example
 * ```ts ignore
 * await using lock = await acquire(".", { reason: "migrate the schema", duration: "10m", wait: "2m" });
 * ```
 */
export async function acquire(path: string, options: AcquireOptions): Promise<LockHandle> {
  requireValidTerms(options);
  const duration = parseDuration(options.duration);
  const root = projectRoot(path);
  const site = await lockSite(root);
  options.signal?.throwIfAborted();
  const [request, first] = withStore((store) => {
    const request = { site, caller: identifyCaller(store, options.session), options, duration, ttl: leaseTtlAt(root) };
    return [request, attempt(store, request)] as const;
  });
  const outcome = "record" in first || !options.wait ? first : await waitInLine(request);
  if (!("record" in outcome)) throw withStore((store) => refusal(store, request, outcome));

  const proof = { lockId: outcome.record.lock_id, session: request.caller.session };
  let released = false;
  const handle: LockHandle = {
    ...outcome,
    renew: (duration) => renew(root, { ...proof, duration }),
    release: async () => !released && (released = await release(root, proof)),
    async [Symbol.asyncDispose]() {
      if (!outcome.alreadyHeld) await handle.release();
    },
  };
  return handle;
}

export function requireValidTerms({ reason, duration, strategy, owner, ownerPid, wait }: AcquireOptions): void {
  requireText(reason, "reason");
  if (owner !== undefined) requireText(owner, "owner");
  if (strategy && !STRATEGIES.includes(strategy)) {
    throw usage(`The strategy must be one of ${STRATEGIES.join(", ")}`);
  }
  requireCount(ownerPid, "owner pid");
  if (wait && wait !== true) parseDuration(wait, "time to wait");
  parseDuration(duration);
}

function refusal(store: Store, { site: { root }, caller, options }: Request, { obstacle }: Refused): HeldError {
  const status = { ...statusOf(store, root, obstacle), ...relatedLocks(store, root) };
  const cause = status.locked ? `held by ${status.lock.owner}` : "others were waiting";
  writeLog(store, "refuse", root, caller.session ?? null, `acquire by ${options.owner ?? defaultOwner()}: ${cause}`);
  return new HeldError(status);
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
