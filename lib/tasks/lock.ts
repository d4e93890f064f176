/** Taking a task lock. @module */

import { parseDuration } from "../duration.ts";
import { pacer } from "../pause.ts";
import { requireCount, usage } from "../usage.ts";
import { type Anchor, anchorProcess, currentAnchor, isAnchored } from "./anchor.ts";
import { findEmail, missingEmail } from "./email.ts";
import { holderOf, TaskHeldError } from "./errors.ts";
import { labelOf, parseId } from "./ids.ts";
import { checkChangeOptions, gatekeeper, removalOf } from "./override.ts";
import { openProject, type Project } from "./project.ts";
import { newRecord } from "./record.ts";
import { COUNTER_FILE, nextToken, type Snapshot } from "./snapshot.ts";
import { type Standing, standingOf } from "./standing.ts";
import { checkTask } from "./status.ts";
import { type Step, transact } from "./transaction.ts";
import type { LockTaskOptions, TaskLock, TaskRecord } from "./types.ts";
import { unlockTask } from "./unlock.ts";

interface Granted {
  readonly lock: TaskRecord;
  readonly token: number;
  readonly previous?: TaskRecord;
  readonly standing?: Standing;
}

/**
 * Locks a task for every clone of the repository, creating the lock branch if need be.
 *
 * The lock is anchored to the caller's agent session or CI job, or else to this process. It is re-entrant for that
 * anchor, and never expires. Needs permission to run Git, and `--allow-all` on Linux to see processes.
 *
 * @example
 * ```ts ignore
 * await using lock = await lockTask("deploy", { reason: "release 1.4", wait: "10m" });
 * await deploy({ fencingToken: lock.token });
 * ```
 *
 * @param id A number (`42`, `t42`, `42_3`) or a name of letters, digits, `.`, `_` and `-`.
 * @throws {TaskHeldError} If someone else holds it.
 * @throws {ProjectLockError} With the code `store` if the remote cannot be read or refuses the push.
 */
export async function lockTask(id: string | number, options: LockTaskOptions = {}): Promise<TaskLock> {
  const task = parseId(id);
  checkChangeOptions(options);
  requireCount(options.pid, "pid");
  if (options.force && options.wait !== undefined) throw usage("Choose one of --force and --wait");
  const patience = options.wait === undefined ? 0 : parseDuration(options.wait, "wait");
  const project = await openProject(options);
  const plan = lockPlan(task, project, options);
  const lookAgain = pacer(patience, options.signal);

  for (let waiting = false;; waiting = true) {
    try {
      const granted = await transact(project, plan, options.force || waiting);
      announceTakeover(granted, project);
      return handleFor(granted, project, options);
    } catch (error) {
      if (!(error instanceof TaskHeldError)) throw error;
      if (patience && !waiting) project.notice(`Waiting for task ${labelOf(task)}, locked by ${holderOf(error.lock)}`);
      if (!await lookAgain()) throw error;
    }
  }
}

function lockPlan(id: string, project: Project, options: LockTaskOptions): (snapshot: Snapshot) => Step<Granted> {
  const email = findEmail(project, options.email);
  if (!email) throw missingEmail();
  const ambient = currentAnchor(project.notice);
  const pid = options.pid ?? (isAnchored(ambient) || options.reserve ? undefined : Deno.pid);
  const anchor: Anchor = pid ? { processes: [anchorProcess(pid)] } : ambient;
  const claimant = { email, anchor: { ...ambient, processes: [...ambient.processes, ...anchor.processes] } };
  const admit = gatekeeper("lock", project, claimant, options);

  return (snapshot) => {
    const held = snapshot.locks.filter((lock) => lock.id === id);
    const next = nextToken(snapshot);
    const account = admit(held, (lock) => standingOf(lock, claimant));
    const previous = held.at(0);
    const standing = previous && standingOf(previous, claimant);
    const own = standing === "own" ? previous : undefined;
    if (own?.token && pid) return { result: { lock: own, token: own.token, previous, standing } };

    const token = own?.token ?? next;
    const lock = newRecord(id, {
      email,
      anchor: own && isAnchored(ambient) ? ambient : anchor,
      token,
      reason: options.reason ?? own?.reason,
    });
    const files = {
      ...removalOf(held),
      [lock.file]: lock.text,
      ...(token === next && { [COUNTER_FILE]: `${next}\n` }),
    };
    const message = `ait: Lock task t${id} for ${email}${account}`;
    return { result: { lock, token, previous, standing }, change: { message, files } };
  };
}

function announceTakeover({ previous, standing }: Granted, { notice }: Project): void {
  if (!previous || standing === "own") return;
  const what = standing === "reserved"
    ? "the reservation"
    : standing === "abandoned"
    ? "the ended session's lock"
    : "by force the lock";
  notice(`Took over ${what} of ${holderOf(previous)}`);
}

function handleFor({ lock, token, previous, standing }: Granted, project: Project, options: LockTaskOptions): TaskLock {
  const { remote } = project.branch;
  const { timeout, onDebug } = options;
  // Without the signal: an aborted job must still be able to let go.
  const later = { cwd: project.root, remote: remote ?? undefined, email: lock.email, timeout, onDebug };
  const alreadyHeld = standing === "own";
  let unlocked = false;

  async function unlock(): Promise<void> {
    if (!unlocked) await unlockTask(lock.id, { ...later, token });
    unlocked = true;
  }

  return {
    id: lock.id,
    token,
    alreadyHeld,
    lock,
    previous: previous ?? null,
    remote,
    isHeld: async () => (await checkTask(lock.id, later)).lock?.token === token,
    unlock,
    [Symbol.asyncDispose]: () => (alreadyHeld ? Promise.resolve() : unlock()),
  };
}
