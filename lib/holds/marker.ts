/**
 * The marker `<root>/.agent-lock/` and its `owner.json`, as protocol version 1 defines them.
 *
 * Invariant: a marker that exists is held, whatever is in it.
 *
 * @module
 */

import { childOf } from "../checkout/paths.ts";
import { isAbsence, lstat, readText } from "../files.ts";
import { isObject } from "../json.ts";

/** How others should react to a lock. */
export type Strategy = "auto" | "wait" | "worktree";

/** The contents of `owner.json`. Keys that other tools add are kept. */
export interface LockRecord {
  /** The protocol version. */
  readonly version: 1;
  /** Proves ownership to `renew` and `release`. */
  readonly lock_id: string;
  /** The locked directory. */
  readonly root: string;
  /** Who holds it, for people to read. */
  readonly owner: string;
  /** Why. */
  readonly reason: string;
  /** Whether others should wait or use a worktree. */
  readonly strategy: Strategy;
  /** When it was taken, as an ISO time. */
  readonly created_at: string;
  /** When it was last renewed. */
  readonly updated_at: string;
  /** The holder's estimate. The lock does not end then. */
  readonly expected_until: string;
  /** The agent session that holds it; none for a lock taken at a terminal. */
  readonly session?: string | null;
  /** The branch that was checked out. */
  readonly branch?: string | null;
  /** The holder's host name. */
  readonly host?: string | null;
  /** `Linux`, `Darwin` or `Windows`. */
  readonly platform?: string | null;
  /** The process that wrote the record. It says nothing about liveness. */
  readonly creator_pid?: number | null;
  /** The process whose death means that the lock is abandoned. */
  readonly owner_pid?: number | null;
  /** Tells that process from a later one with the same pid. */
  readonly owner_process_start?: string | null;
  /** The pid namespace in which `owner_pid` counts. */
  readonly owner_pid_namespace?: string | null;
}

export type Lock =
  | { readonly kind: "free" }
  | { readonly kind: "damaged" }
  | { readonly kind: "held"; readonly record: LockRecord };

export const MARKER = ".agent-lock";
export const STRATEGIES: readonly Strategy[] = ["auto", "wait", "worktree"];

const LARGEST_RECORD = 1 << 20;
const ISO_TIME_WITH_OFFSET = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$/i;

export function markerOf(root: string): string {
  return childOf(root, MARKER);
}

export function readMarker(root: string): Lock {
  try {
    Deno.lstatSync(markerOf(root));
  } catch (error) {
    return { kind: isAbsence(error) ? "free" : "damaged" };
  }
  const record = readRecord(`${markerOf(root)}/owner.json`);
  if (record) return { kind: "held", record };
  // A release between the two looks is not damage.
  return { kind: lstat(markerOf(root)) ? "damaged" : "free" };
}

/** The record in a file, if it can be read and obeys the protocol. */
export function readRecord(path: string): LockRecord | undefined {
  try {
    const { isFile, size } = Deno.statSync(path);
    const value: unknown = isFile && size <= LARGEST_RECORD && JSON.parse(readText(path) ?? "");
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isRecord(value: unknown): value is LockRecord {
  return isObject(value) && value.version === 1 && STRATEGIES.includes(value.strategy as Strategy) &&
    [value.lock_id, value.root, value.owner, value.reason].every((text) => typeof text === "string" && text) &&
    [value.created_at, value.updated_at, value.expected_until].every((time) => !Number.isNaN(parseTime(time))) &&
    [value.session, value.branch, value.host, value.platform, value.owner_pid].every((shown) =>
      !shown || typeof shown !== "object"
    );
}

/** The record's session, unless another tool wrote something else there. */
export function sessionOf({ session }: LockRecord): string | undefined {
  return typeof session === "string" && session ? session : undefined;
}

/** Whether the process that took the lock stays to hold it, as `project-lock run` does. */
export function isHeldByRun({ owner_pid, creator_pid }: Partial<LockRecord>): boolean {
  return Boolean(owner_pid) && owner_pid === creator_pid;
}

export function parseTime(time: unknown): number {
  return typeof time === "string" && ISO_TIME_WITH_OFFSET.test(time)
    ? Date.parse(time.replace(" ", "T").replace(",", ".").replace(/[+-]\d\d$/, "$&:00"))
    : NaN;
}

/** A time as the protocol writes it: microseconds, or no fraction when that is zero. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace("Z", "000Z").replace(".000000", "");
}
