/**
 * Keeps parallel coding agents and people from destroying each other's work in a Git repository.
 *
 * These are the operations of the `project-lock` command line. They never print, and report failure by throwing a
 * {@link ProjectLockError}.
 *
 * @example
 * ```ts ignore
 * import { acquire } from "@project-lock/project-lock";
 *
 * await using lock = await acquire(".", { reason: "migrate the schema", duration: "10m", wait: "2m" });
 * // The checkout is yours until the end of this block.
 * ```
 *
 * @module
 */

export { adopt, type AdoptOptions, changes, type OwnedChange } from "./lib/api/changes.ts";
export * from "./lib/api/locks.ts";
export { readRescued, rescued, restore, type RestoreOptions } from "./lib/api/rescue.ts";
export type { Duration } from "./lib/duration.ts";
export { type ErrorCode, ProjectLockError } from "./lib/errors.ts";
export type { Owner } from "./lib/holds/owners.ts";
export type { RescueEntry } from "./lib/holds/rescue.ts";
export type { Layer } from "./lib/shell/effects.ts";
export * from "./lib/tasks/api.ts";
export { takeWarnings } from "./lib/warnings.ts";
