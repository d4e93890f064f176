/** The failures of task locks, with the exit codes of `ait lock`. @module */

import { ProjectLockError } from "../errors.ts";
import { quoted } from "../text.ts";
import { labelOf } from "./ids.ts";
import type { TaskRecord } from "./types.ts";

export const EXIT = { notSetUp: 10, unreadable: 11, rejected: 12 } as const;

export function branchError(kind: keyof typeof EXIT, message: string): ProjectLockError {
  return new ProjectLockError("store", message, EXIT[kind]);
}

/** Who stands in the way: another email, or a session of the caller's email that runs or cannot be looked at. */
export type Obstacle = "foreign" | "live" | "unverifiable";

const OBSTACLES: Record<Obstacle, { exitCode: number; advice: string }> = {
  foreign: { exitCode: 1, advice: "Choose another task, or wait for this one" },
  live: {
    exitCode: 13,
    advice: "Another session of yours holds it and is still running: wait, or choose another task",
  },
  unverifiable: {
    exitCode: 14,
    advice:
      "Another session of yours holds it, and may still be running. If it has ended, a person can unlock the task at a terminal",
  },
};

/** A task is held by someone else. Its `code` is `held`, and its `exitCode` 1, 13 or 14. */
export class TaskHeldError extends ProjectLockError {
  /** The lock in the way. */
  readonly lock: TaskRecord;
  /** How its holder relates to the caller. */
  readonly obstacle: Obstacle;

  /** Describes a refusal to lock the task, or to unlock it. */
  constructor(lock: TaskRecord, obstacle: Obstacle, refused: "lock" | "unlock" = "lock") {
    const { advice, exitCode } = OBSTACLES[obstacle];
    const [task, holder] = [labelOf(lock.id), holderOf(lock)];
    const message = refused === "lock"
      ? `Task ${task} is already locked by ${holder}. ${advice}`
      : `Task ${task} stays locked: it is not yours to unlock, but held by ${holder}`;
    super("held", message, exitCode);
    this.lock = lock;
    this.obstacle = obstacle;
  }
}

/** Who holds a lock, where, since when and why, with their own words in quotes. */
export function holderOf({ damaged, file, email, host, pid, lockedAt, reason }: TaskRecord): string {
  if (damaged) return `an unknown holder (${quoted(file)} is damaged)`;
  const word = (text: string) => (/^[\w@.+-]{1,254}(?: \d\d:\d\d)?$/.test(text) ? text : quoted(text));
  const where = `${word(host)}${pid ? ` (pid ${pid})` : ""}`;
  return `${word(email)} on ${where} since ${word(lockedAt)}${reason ? ` for ${quoted(reason)}` : ""}`;
}
