/** Locking and checking, with the machine-readable lines that callers of `ait lock` parse. @module */

import { messageOf, ProjectLockError } from "../errors.ts";
import { print, printJson, warn } from "../output.ts";
import { checkTask, lockTask, type LockTaskOptions, type TaskHeldError, type TaskRecord } from "../tasks/api.ts";
import { branchError, EXIT, holderOf } from "../tasks/errors.ts";
import { labelOf } from "../tasks/ids.ts";
import { unicodeEscape } from "../text.ts";

export type TaskAction = (id: string, options: LockTaskOptions, json: boolean) => Promise<number>;

export const lock: TaskAction = async (id, options, json) => {
  const { token, alreadyHeld, lock, previous, remote } = await lockTask(id, options);
  if (json) printJson({ id, token, alreadyHeld, lock, previous, remote });
  else print(...(previous ? takeoverLines(previous, lock) : []), `Locked task ${labelOf(id)}`, `token: ${token}`);
  return 0;
};

export const check: TaskAction = async (id, options, json) => {
  const status = await checkTask(id, options).catch((error) => {
    // Most failures exit 1, which here would say that the task is free.
    const isDistinct = error instanceof ProjectLockError && error.exitCode >= EXIT.notSetUp;
    throw isDistinct ? error : branchError("unreadable", messageOf(error));
  });
  const { lock } = status;
  const holds = options.token === undefined ? undefined : lock?.token === options.token;
  if (json) printJson({ ...status, holds });
  else if (lock) print(...lock.text.trimEnd().split(/\r?\n/));
  if (holds === false) {
    const state = lock ? `locked by ${holderOf(lock)}` : "free";
    warn(`project-lock: Token ${options.token} does not hold task ${labelOf(id)}: it is ${state}`);
  }
  return (holds ?? status.locked) ? 0 : 1;
};

export function reportRefusal({ code, message, obstacle, lock, exitCode }: TaskHeldError, json: boolean): number {
  const holder = [lock.email, lock.lockedAt, lock.host];
  if (json) printJson({ error: { code, message }, obstacle, lock });
  else if (obstacle === "foreign") print(machineLine("LOCK_HOLDER", ...holder));
  else print(machineLine(`LOCK_${obstacle.toUpperCase()}_HOLDER`, ...holder, lock.pid));
  warn(`project-lock: ${message}`);
  return exitCode;
}

function takeoverLines({ pid, pidStart, host, lockedAt, pidStartKind }: TaskRecord, lock: TaskRecord): string[] {
  const moved = host !== lock.host && host !== "unknown";
  return [
    ...(moved ? [machineLine("LOCK_RECLAIM", host, lockedAt, lock.host)] : []),
    machineLine("PRIOR_LOCK", pid, pidStart, host, lockedAt, pidStartKind),
  ];
}

function machineLine(tag: string, ...fields: (string | number | null)[]): string {
  return `${tag}:${fields.map((field) => String(field ?? "-").replaceAll("|", unicodeEscape)).join("|")}`;
}
