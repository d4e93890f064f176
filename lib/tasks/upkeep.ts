/** Creating the lock branch, and sweeping it. @module */

import { ProjectLockError } from "../errors.ts";
import { counted } from "../text.ts";
import { archiveOf } from "./archive.ts";
import { branchError, EXIT } from "./errors.ts";
import { removalOf } from "./override.ts";
import { openProject } from "./project.ts";
import { transact } from "./transaction.ts";
import type { TaskOptions, TaskRecord } from "./types.ts";

/**
 * Creates the lock branch on the remote. Only `ait lock` needs this: the first `lockTask` does it too.
 *
 * @returns Whether the branch was missing.
 * @throws {ProjectLockError} With the code `store` if there is no remote, or it cannot be read or refuses the push.
 */
export async function initTasks(options: TaskOptions = {}): Promise<boolean> {
  const project = await openProject(options);
  if (!project.branch.remote) throw branchError("notSetUp", "There is no Git remote to create the lock branch on");
  const change = { message: "ait: Initialize task lock branch", files: {} };
  try {
    return await transact(project, ({ tip }) => (tip ? { result: false } : { result: true, change }), true);
  } catch (error) {
    const refused = error instanceof ProjectLockError && error.exitCode === EXIT.rejected;
    throw refused ? new ProjectLockError("store", error.message, 1) : error; // As `ait lock --init` exits.
  }
}

/**
 * Removes, in one commit, the locks of tasks that this checkout has archived, whoever holds them.
 *
 * @returns The locks that were removed.
 * @throws {ProjectLockError} With the code `store` if the remote cannot be read or refuses the push.
 */
export async function cleanupTasks(options: TaskOptions = {}): Promise<TaskRecord[]> {
  const project = await openProject(options);
  const isArchived = archiveOf(project.root);
  let stale: TaskRecord[] = [];
  try {
    return await transact(project, ({ locks }) => {
      stale = locks.filter(({ id }) => isArchived(id));
      const change = { message: `ait: Cleanup ${stale.length} stale lock(s)`, files: removalOf(stale) };
      return { result: stale, change: stale.length ? change : undefined };
    });
  } catch (error) {
    if (!(error instanceof ProjectLockError)) throw error;
    const left = stale.length ? `${counted(stale.length, "stale lock")} left in place` : "No locks were removed";
    const message = `${error.message}. ${left}; once that is fixed, run \`project-lock task --cleanup\` again`;
    throw new ProjectLockError(error.code, message, error.exitCode);
  }
}
