/** What the task lock API takes and returns. @module */

import type { Duration } from "../duration.ts";

/** Options that every task operation takes. */
export interface TaskOptions {
  /** Any directory in the repository. Defaults to the current one. */
  readonly cwd?: string;
  /** The name of the coordinating Git remote. Defaults to `origin`, or to a private ref if there is no remote. */
  readonly remote?: string;
  /** Who is asking. Defaults to `userconfig.yaml`, then `emails.txt`, then Git's `user.email`. */
  readonly email?: string;
  /** How long one Git command may take. Defaults to `PROJECT_LOCK_TASK_TIMEOUT`, then 30 seconds. */
  readonly timeout?: Duration;
  /** Stops the operation, which rejects with the signal's reason. A push that was already sent may still land. */
  readonly signal?: AbortSignal;
  /** Receives what a person should hear of, such as a takeover or a wait. */
  readonly onNotice?: (notice: string) => void;
  /** Receives each Git command and retry. */
  readonly onDebug?: (line: string) => void;
}

/** Options of the operations that change who holds a task. */
export interface ChangeTaskOptions extends TaskOptions {
  /** Why, in at most 1,000 characters. Everyone who can read the remote sees it. */
  readonly reason?: string;
  /** Displaces someone else. Needs `reason`, is audited, and fails if the lock changes meanwhile. */
  readonly force?: boolean;
  /** Acts only on the grant with this fencing token. For an unlock under the same email, it replaces the anchor. */
  readonly token?: number;
}

/** Options of `lockTask`. */
export interface LockTaskOptions extends ChangeTaskOptions {
  /** How long to wait for a held task. By default a held task fails at once. */
  readonly wait?: Duration;
  /** Anchors a new lock to this process alone, so that it excludes the rest of the caller's session too. */
  readonly pid?: number;
  /** Outside any session, records no anchor instead of this process, as `project-lock task` does at a terminal. */
  readonly reserve?: boolean;
}

/** A lock as the branch records it. Its text was written by others. */
export interface TaskRecord {
  /** The task's id in its one spelling: `42`, `42_3` or `deploy`. */
  readonly id: string;
  /** The holder's email. */
  readonly email: string;
  /** The holder's host name. */
  readonly host: string;
  /** `YYYY-MM-DD HH:MM` on the holder's clock. */
  readonly lockedAt: string;
  /** The same moment as an ISO time; `ait lock` records none. */
  readonly acquiredAt: string | null;
  /** The fencing token; `ait lock` records none. */
  readonly token: number | null;
  /** Why it was taken. */
  readonly reason: string | null;
  /** The agent session or CI job that it is anchored to. */
  readonly session: string | null;
  /** The process that it is anchored to. */
  readonly pid: number | null;
  /** When that process started, which tells it from a later one with the same pid. */
  readonly pidStart: string | null;
  /** Where `pidStart` came from: `proc`, `ps`, `windows` or `none`. */
  readonly pidStartKind: string;
  /** The pid namespace, on Linux. */
  readonly pidNamespace: string | null;
  /** Whether the file names no holder. Such a lock is held, and foreign to everybody. */
  readonly damaged: boolean;
  /** The file's name on the branch. */
  readonly file: string;
  /** The file's content. */
  readonly text: string;
}

/** Whether a task is locked. */
export interface TaskStatus {
  /** The task's id in its one spelling. */
  readonly id: string;
  /** Whether anybody holds it. */
  readonly locked: boolean;
  /** Whether it is locked and the caller could take it without force. */
  readonly mine: boolean;
  /** The lock, if there is one. */
  readonly lock: TaskRecord | null;
  /** The remote that was asked; `null` if locks are private to this repository. */
  readonly remote: string | null;
}

/** A granted lock. `await using` unlocks it, unless it was {@link TaskLock.alreadyHeld | already held}. */
export interface TaskLock extends AsyncDisposable {
  /** The task's id in its one spelling. */
  readonly id: string;
  /** The fencing token, higher than that of any earlier grant on the branch. */
  readonly token: number;
  /** Whether the caller's own anchor held the task before this call. */
  readonly alreadyHeld: boolean;
  /** The lock as it now stands. */
  readonly lock: TaskRecord;
  /** The lock that this one replaced. */
  readonly previous: TaskRecord | null;
  /** The remote that holds it; `null` if it is private to this repository. */
  readonly remote: string | null;
  /** Asks the remote whether this grant still stands. */
  isHeld(): Promise<boolean>;
  /** Ends this grant; safe to repeat. Rejects with the code `not-holder` if another grant has replaced it. */
  unlock(): Promise<void>;
}
