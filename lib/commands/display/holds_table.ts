/** Holds as a table for people. @module */

import type { HeldStatus, Waiter } from "../../api/locks.ts";
import { formatDuration, MINUTE } from "../../duration.ts";
import { parseTime } from "../../holds/marker.ts";
import { inline } from "../../text.ts";
import { type Cell, type Column, layOut } from "./columns.ts";
import { shortOwner, shortPath, shortSession } from "./short.ts";
import { clip, styled } from "./terminal.ts";

interface HoldColumn extends Column {
  readonly title: string;
  /** The narrowest screen that shows it. */
  readonly from?: number;
  cell(hold: HeldStatus): Cell;
}

const COLUMNS: readonly HoldColumn[] = [
  { title: "CHECKOUT", least: 12, cut: "start", cell: ({ root }) => shortPath(root) },
  { title: "BRANCH", least: 6, from: 120, cell: ({ lock }) => `${lock.branch ?? "-"}` },
  { title: "HOLDER", least: 6, cell: holder },
  { title: "CLIENT", least: 8, from: 60, cell: ({ client }) => client ?? "-" },
  { title: "SESSION", from: 140, cell: ({ lock }) => shortSession(lock.session) },
  { title: "STATE", cell: state },
  { title: "LEFT", cell: timeLeft },
  {
    title: "REASON",
    least: 14,
    cell: ({ kind, lock }) => kind === "lease" ? { text: "(lease)", style: "dim" } : lock.reason,
  },
];

/** A heading, and a line for each hold with a line below it for each waiter. No line is wider than `width`. */
export function holdsTable(holds: readonly HeldStatus[], width: number): string[] {
  const columns = COLUMNS.filter(({ from = 0 }) => width >= from);
  const titles = columns.map(({ title }): Cell => ({ text: title, style: "bold" }));
  const [heading, ...rows] = layOut(
    [titles, ...holds.map((hold) => columns.map(({ cell }) => cell(hold)))],
    columns,
    width,
  );
  const waiting = ({ owner, since, reason }: Waiter) => {
    const line = `  └ ${shortOwner(owner)} has waited ${formatDuration(Date.now() - parseTime(since))}: ${reason}`;
    return styled(clip(inline(line), width), "dim");
  };
  return [heading, ...rows.flatMap((row, at) => [row, ...holds[at].waiters?.map(waiting) ?? []])];
}

function holder({ kind, lock }: HeldStatus): Cell {
  return kind === "lease" ? shortSession(lock.session) : shortOwner(lock.owner);
}

function state({ kind, owner_process, session_state }: HeldStatus): Cell {
  if (kind === "damaged") return { text: "damaged", style: "red" };
  if (owner_process === "gone") return { text: "gone", style: "red" };
  if (session_state === "closed") return { text: "closed", style: "red" };
  if (session_state) return { text: session_state, style: session_state === "active" ? "green" : undefined };
  return owner_process === "unknown" ? { text: "unknown", style: "dim" } : { text: "running", style: "green" };
}

function timeLeft({ kind, overdue, lock }: HeldStatus): Cell {
  if (kind === "damaged") return "-";
  const left = Math.abs(parseTime(lock.expected_until) - Date.now());
  const span = formatDuration(left < MINUTE ? left : Math.round(left / MINUTE) * MINUTE);
  return overdue ? { text: `${span} late`, style: "yellow" } : span;
}
