/** What `task` can do, with the machine-readable lines that callers of `ait lock` parse. @module */

import { messageOf, ProjectLockError } from "../errors.ts";
import { print, printJson, warn } from "../output.ts";
import {
  checkTask,
  cleanupTasks,
  initTasks,
  listTasks,
  lockTask,
  type LockTaskOptions,
  type TaskHeldError,
  type TaskRecord,
  unlockTask,
} from "../tasks/api.ts";
import { BRANCH } from "../tasks/branch.ts";
import { branchError, EXIT, holderOf } from "../tasks/errors.ts";
import { labelOf } from "../tasks/ids.ts";
import { unicodeEscape } from "../text.ts";

export type TaskAction = (id: string, options: LockTaskOptions, json: boolean) => Promise<number>;

export const ACTIONS: Record<string, { takesId?: true; options: string[]; run: TaskAction }> = {
  lock: { takesId: true, options: ["reason", "wait", "force", "token"], run: lock },
  unlock: {
    takesId: true,
    options: ["reason", "force", "token"],
    async run(id, options, json) {
      const removed = await unlockTask(id, options);
      if (json) printJson({ id, removed });
      return 0;
    },
  },
  check: { takesId: true, options: ["token"], run: check },
  list: {
    options: [],
    async run(_, options, json) {
      const locks = await listTasks(options);
      const lines = locks.map(({ id, email, host, lockedAt }) =>
        `${labelOf(id)}: locked by ${email} on ${host} since ${lockedAt}`
      );
      if (json) printJson(locks);
      else print(...(lines.length ? lines : ["No active locks"]));
      return 0;
    },
  },
  init: {
    options: [],
    async run(_, options, json) {
      const created = await initTasks(options);
      if (json) printJson({ branch: BRANCH, created });
      else print(`Lock branch '${BRANCH}' ${created ? "created" : "already exists on remote"}`);
      return 0;
    },
  },
  cleanup: {
    options: [],
    async run(_, options, json) {
      const removed = await cleanupTasks(options);
      if (json) printJson({ removed });
      return 0;
    },
  },
};

async function lock(id: string, options: LockTaskOptions, json: boolean): Promise<number> {
  const { token, alreadyHeld, lock, previous, remote } = await lockTask(id, options);
  if (json) printJson({ id, token, alreadyHeld, lock, previous, remote });
  else print(...(previous ? takeoverLines(previous, lock) : []), `Locked task ${labelOf(id)}`, `token: ${token}`);
  return 0;
}

async function check(id: string, options: LockTaskOptions, json: boolean): Promise<number> {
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
}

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
