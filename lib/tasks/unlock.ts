/** Ending a task lock. @module */

import { anchorProcess, currentAnchor, isAnchored } from "./anchor.ts";
import { findEmail } from "./email.ts";
import { holderOf } from "./errors.ts";
import { parseId } from "./ids.ts";
import { checkChangeOptions, gatekeeper, removalOf } from "./override.ts";
import { openProject } from "./project.ts";
import { isAnchoredTo, isObstacle, type Standing, standingOf } from "./standing.ts";
import { transact } from "./transaction.ts";
import type { ChangeTaskOptions, TaskRecord } from "./types.ts";

/**
 * Unlocks a task. A free task is no error.
 *
 * The lock must be the caller's to take. A caller outside any session, or one with the lock's `token`, may end any
 * lock under its own email. Everything else needs `force`.
 *
 * @returns The lock that was removed, or `null` if there was none.
 * @throws {TaskHeldError} If someone else holds it.
 * @throws {ProjectLockError} With the code `not-holder` if `token` names another grant, or `store` as `lockTask` does.
 */
export async function unlockTask(id: string | number, options: ChangeTaskOptions = {}): Promise<TaskRecord | null> {
  const task = parseId(id);
  checkChangeOptions(options);
  const project = await openProject(options);
  const ambient = currentAnchor(project.notice);
  const anchor = { ...ambient, processes: [...ambient.processes, anchorProcess(Deno.pid)] };
  const claimant = { email: findEmail(project, options.email), anchor };
  const emailSuffices = options.token !== undefined || !isAnchored(ambient);
  const admit = gatekeeper("unlock", project, claimant, options);

  const standing = (lock: TaskRecord): Standing => (isAnchoredTo(lock, anchor) ? "own" : standingOf(lock, claimant));
  const judge = (lock: TaskRecord): Standing => {
    const found = standing(lock);
    return emailSuffices && found !== "foreign" ? "own" : found;
  };

  const removed = await transact(project, ({ locks }) => {
    const held = locks.filter((lock) => lock.id === task);
    const message = `ait: Unlock task t${task}${admit(held, judge)}`;
    return { result: held.at(0) ?? null, change: held.length ? { message, files: removalOf(held) } : undefined };
  }, options.force);
  if (removed && options.token === undefined && isObstacle(standing(removed))) {
    project.notice(`Removed the lock of ${holderOf(removed)}`);
  }
  return removed;
}
