/** Reading task locks. Every answer comes from a fetch: a remote that cannot be read is never free. @module */

import { ciJob, currentAnchor } from "./anchor.ts";
import { findEmail } from "./email.ts";
import { parseId } from "./ids.ts";
import { openProject } from "./project.ts";
import { isAnchoredTo, isObstacle, standingOf } from "./standing.ts";
import { currentSnapshot } from "./transaction.ts";
import type { TaskOptions, TaskRecord, TaskStatus } from "./types.ts";

/**
 * Tells whether a task is locked, and by whom.
 *
 * @throws {ProjectLockError} With the code `store` if the remote cannot be read.
 */
export async function checkTask(id: string | number, options: TaskOptions = {}): Promise<TaskStatus> {
  return (await checkTasks([id], options))[0];
}

/**
 * Like {@link checkTask} for many tasks at one moment, with one fetch. The answers are in the order of `ids`.
 *
 * @throws {ProjectLockError} With the code `store` if the remote cannot be read.
 */
export async function checkTasks(ids: readonly (string | number)[], options: TaskOptions = {}): Promise<TaskStatus[]> {
  const tasks = ids.map(parseId);
  const project = await openProject(options);
  const byTask = Map.groupBy((await currentSnapshot(project)).locks, ({ id }) => id);
  const anchor = currentAnchor(project.notice);
  const email = options.email === undefined ? likelyEmail() : findEmail(project, options.email);
  const isMine = (lock: TaskRecord) => isAnchoredTo(lock, anchor) || !isObstacle(standingOf(lock, { email, anchor }));

  function likelyEmail(): string | undefined {
    try {
      // A job would pass for whoever comes first in the tracked emails.txt.
      return ciJob() ? undefined : findEmail(project, undefined);
    } catch {
      return undefined; // Whether a task is locked does not depend on who asks.
    }
  }

  return tasks.map((id) => {
    const held = byTask.get(id) ?? [];
    const foreign = held.find((lock) => !isMine(lock));
    const locked = held.length > 0;
    return { id, locked, mine: locked && !foreign, lock: foreign ?? held[0] ?? null, remote: project.branch.remote };
  });
}

/**
 * Lists every task lock, with one fetch.
 *
 * @throws {ProjectLockError} With the code `store` if the remote cannot be read.
 */
export async function listTasks(options: TaskOptions = {}): Promise<TaskRecord[]> {
  return [...(await currentSnapshot(await openProject(options))).locks];
}
