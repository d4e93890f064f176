/** What `watch` shows, as lines that fit a screen. @module */

import type { HeldStatus, LogEntry } from "../../api/locks.ts";
import { formatDuration } from "../../duration.ts";
import { counted } from "../../text.ts";
import { layOut } from "./columns.ts";
import { holdsTable } from "./holds_table.ts";
import { shortPath, shortSession } from "./short.ts";
import { clip, styled } from "./terminal.ts";

export interface Overview {
  readonly holds: readonly HeldStatus[];
  /** Oldest first. */
  readonly refusals: readonly LogEntry[];
}

/** The screen's lines, and how far the table is really scrolled when `wanted` lines are asked for. */
export function dashboard(
  { holds, refusals }: Overview,
  { columns, rows }: { columns: number; rows: number },
  wanted: number,
): { lines: string[]; scroll: number } {
  const [heading, ...table] = holds.length ? holdsTable(holds, columns) : [clip("No project locks.", columns)];
  const top = [styled(clip(`project-lock: ${summary(holds)}`, columns), "bold"), "", heading];
  const bottom = refusalLines(refusals.toReversed().slice(0, Math.floor(rows / 8)), columns);
  const room = Math.max(1, rows - top.length - bottom.length - 1);
  const scroll = Math.max(0, Math.min(wanted, table.length - room));
  const shown = table.slice(scroll, scroll + room);
  const paging = table.length > room ? `lines ${scroll + 1}-${scroll + room} of ${table.length}, ↑ ↓ scroll, ` : "";
  const lines = [...top, ...shown, ...bottom];
  const blank = Array(Math.max(0, rows - lines.length - 1)).fill("");
  return { lines: [...lines, ...blank, styled(clip(`${paging}q quits`, columns), "dim")].slice(0, rows), scroll };
}

function summary(holds: readonly HeldStatus[]): string {
  const leases = holds.filter(({ kind }) => kind === "lease").length;
  const alarms = {
    waiting: holds.flatMap(({ waiters = [] }) => waiters).length,
    overdue: holds.filter(({ overdue }) => overdue).length,
    gone: holds.filter(({ owner_process }) => owner_process === "gone").length,
  };
  return [
    counted(holds.length - leases, "lock"),
    counted(leases, "lease"),
    ...Object.entries(alarms).filter(([, count]) => count).map(([what, count]) => `${count} ${what}`),
  ].join(", ");
}

function refusalLines(refusals: readonly LogEntry[], width: number): string[] {
  if (!refusals.length) return [];
  const rows = refusals.map((
    { at, root, session, detail },
  ) => [`${formatDuration(Date.now() - at)} ago`, shortPath(root), shortSession(session), detail]);
  const columns = [{}, { least: 10, cut: "start" }, {}, { least: 24 }] as const;
  return ["", styled(clip("RECENT REFUSALS", width), "bold"), ...layOut(rows, columns, width)];
}
