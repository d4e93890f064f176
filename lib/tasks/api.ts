/**
 * Task locks: names that one session holds at a time, across machines. They live on the `aitask-locks` branch of the
 * Git remote, which `ait lock` shares, and never touch the working tree, the index or a local branch.
 *
 * @module
 */

export { type Obstacle, TaskHeldError } from "./errors.ts";
export { lockTask } from "./lock.ts";
export { checkTask, checkTasks, listTasks } from "./status.ts";
export type { ChangeTaskOptions, LockTaskOptions, TaskLock, TaskOptions, TaskRecord, TaskStatus } from "./types.ts";
export { unlockTask } from "./unlock.ts";
export { cleanupTasks, initTasks } from "./upkeep.ts";
