/** The lock file: the seven lines of `ait lock` in its order, then ours, which it ignores. @module */

import { localTime } from "../local_time.ts";
import type { Anchor } from "./anchor.ts";
import { quotedScalar, readFields } from "./fields.ts";
import { fileOf } from "./ids.ts";
import type { TaskRecord } from "./types.ts";

export function parseRecord(id: string, file: string, text: string): TaskRecord {
  const fields = readFields(text);
  const field = (key: string) => (fields.get(key) === "-" ? null : fields.get(key) || null);
  return {
    id,
    email: field("locked_by") ?? "unknown",
    host: field("hostname") ?? "unknown",
    lockedAt: field("locked_at") ?? "unknown",
    acquiredAt: field("acquired_at"),
    token: wholeNumber(field("fencing_token")) || null,
    reason: fields.get("reason") || null,
    session: field("session"),
    pid: wholeNumber(field("pid")) || null,
    pidStart: field("pid_starttime"),
    pidStartKind: field("pid_starttime_kind") ?? "proc",
    pidNamespace: field("pid_namespace"),
    damaged: !field("locked_by"),
    file,
    text,
  };
}

export function wholeNumber(text: string | null | undefined): number | undefined {
  return text && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export interface Grant {
  readonly email: string;
  readonly anchor: Anchor;
  readonly token: number;
  readonly reason?: string | null;
}

export function newRecord(id: string, { email, anchor, token, reason }: Grant): TaskRecord {
  const now = new Date();
  const [process] = anchor.processes;
  const fields = {
    task_id: id,
    locked_by: email,
    locked_at: localTime(now.getTime()).slice(0, -":SS".length),
    hostname: Deno.hostname(),
    pid: process?.pid ?? "-",
    pid_starttime: process?.pidStart ?? "-",
    pid_starttime_kind: process?.pidStartKind ?? "none",
    pid_namespace: process?.pidNamespace,
    session: anchor.session && quotedScalar(anchor.session),
    fencing_token: token,
    acquired_at: now.toISOString(),
    reason: reason && quotedScalar(reason),
  };
  const lines = Object.entries(fields).flatMap(([key, value]) => (value ? `${key}: ${value}\n` : []));
  return parseRecord(id, fileOf(id), lines.join(""));
}
