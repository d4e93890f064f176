/** Checkout locks, as the library offers them. @module */

export { acquire, type AcquireOptions, HeldError, type LockHandle } from "./acquire.ts";
export { check, type CheckOptions, list, type SessionOptions } from "./inspect.ts";
export { type ForceOptions, forceRelease, type ProofOptions, release, renew, type RenewOptions } from "./release.ts";
export type { FreeStatus, HeldStatus, HoldRecord, RelatedLock, Status, StatusBase } from "./status.ts";
export { type WaitingOptions, type WaitOptions, waitUntilFree } from "./wait.ts";
export type { Liveness } from "../holds/liveness.ts";
export type { LockRecord, Strategy } from "../holds/marker.ts";
export type { Waiter } from "../holds/queue.ts";
export { log, type LogOptions } from "./log.ts";
export type { LogEntry } from "../holds/log.ts";
export { createWorktree, type WorktreeOptions } from "./worktree.ts";
