/** A status in the plain format of lock protocol version 1. @module */

import type { HeldStatus, LockRecord, RelatedLock, Status } from "../../api/locks.ts";
import { formatDuration } from "../../duration.ts";
import { isHeldByRun, parseTime } from "../../holds/marker.ts";
import { print, printJson, warn } from "../../output.ts";
import { shellCommand } from "../../text.ts";

export const HELD = 3;

export function statusLines(status: Status, notes: readonly string[] = []): string[] {
  const state = !status.locked ? "FREE" : status.overdue ? "LOCKED OVERDUE" : "LOCKED";
  const related = (relation: string) => ({ root, lock }: RelatedLock) =>
    `  related: ${relation} ${root} held by ${lock.owner}`;
  return [
    `${state}  ${status.root}`,
    ...status.locked ? holdLines(status) : [],
    ...notes,
    ...(status.waiters ?? []).map(({ owner, reason, since }, place) =>
      field("waiting", `${place + 1}. ${owner}, for ${formatDuration(Date.now() - parseTime(since))}: ${reason}`)
    ),
    ...status.related?.ancestors.map(related("ancestor")) ?? [],
    ...status.related?.descendants.map(related("nested")) ?? [],
  ];
}

export function printList(holds: readonly HeldStatus[]): void {
  if (!holds.length) print("No project locks.");
  for (const hold of holds) print(...statusLines(hold), "");
}

export function field(label: string, text: string): string {
  return `  ${`${label}:`.padEnd(9)} ${text}`;
}

function holdLines(status: HeldStatus): string[] {
  const { lock, mine, client, session_state, owner_process, recommendation } = status;
  const evidence = evidenceOfAbandonment(status);
  return [
    field("owner", lock.owner),
    ...lock.session ? [field("session", `${lock.session}${client ? ` (${client}, ${session_state})` : ""}`)] : [],
    field("reason", lock.reason),
    field("branch", lock.branch ?? "-"),
    field("expected", lock.expected_until),
    field("lock id", lock.lock_id),
    field("owner pid", `${lock.owner_pid ?? "-"} (${owner_process ?? "unknown"})`),
    field("advice", mine ? "this hold is yours; carry on" : recommendation),
    ...evidence ? [field("evidence", evidence)] : [],
  ];
}

/** What shows that someone else's lock was left behind. Empty if nothing does. */
export function evidenceOfAbandonment({ kind, mine, lock, session_state, owner_process }: HeldStatus): string {
  if (kind === "damaged") return ".agent-lock holds no readable owner.json";
  if (mine || (isHeldByRun(lock) && owner_process === "running")) return "";
  return [
    ...session_state === "closed" ? ["its session has ended"] : [],
    ...owner_process === "gone" ? [`its process${lock.owner_pid ? ` ${lock.owner_pid}` : ""} is gone`] : [],
  ].join(" and ");
}

export function releaseReminder({ root, lock_id }: LockRecord): string {
  return `The lock does not expire. When done: ${shellCommand("project-lock", "release", root, "--lock-id", lock_id)}`;
}

/** Shows who is in the way, and returns the exit code. */
export function reportHeld(status: Status, message: string, json: boolean): number {
  if (json) printJson({ ...status, error: { code: "held", message } });
  else print(...statusLines(status));
  warn(`project-lock: ${message}`);
  return HELD;
}
