/** Who is at work: sessions, their subagents, and whether each is active, idle or closed. @module */

import { HOUR, MINUTE, SECOND } from "../duration.ts";
import { distinctBy } from "../lists.ts";
import type { Store } from "./store.ts";

/** A session, and the subagent within it, if any. */
export interface Actor {
  readonly session: string;
  readonly agent?: string;
}

/** The author of a change that no agent made. */
export const PERSON: Actor = { session: "" };

export interface Session {
  readonly id: string;
  readonly client: string;
  readonly state: "active" | "idle" | "closed";
  readonly seenAt: number;
  /** When it turns idle unless it is heard from again. */
  readonly activeUntil: number;
  readonly midTurn: boolean;
  /** The project it last worked from. */
  readonly place: string | null;
  readonly host: string;
  readonly pid: number | null;
  /** When `pid` was first seen. */
  readonly pidSince: number;
}

/** What a hook call shows of its session. */
export interface Sighting {
  readonly client: string;
  readonly pid?: number;
  readonly place?: string;
  /** Late news of a finished call: it must not reopen a session that has since ended. */
  readonly late: boolean;
}

/** How long background work counts as running without a word from it. */
export const LONGEST_SILENCE = 10 * MINUTE;
/** An interrupted turn sends no event, so a turn that has been silent this long is taken to be over. */
const LONGEST_PAUSE = HOUR;
/** The end and the start that make up one `/clear` come within this span. */
const CLEAR_SPAN = 10 * SECOND;

export function distinctActors<T extends Actor>(actors: readonly T[]): T[] {
  return distinctBy(actors, ({ session, agent }) => `${session}\0${agent ?? ""}`);
}

/** The actor behind an id from a payload or a marker. Some clients give subagents session ids of their own. */
export function actorOf(store: Store, session: string, agent?: string): Actor {
  const parent = store.get<{ session: string }>("SELECT session FROM subagents WHERE id = ?", session);
  return parent ? { session: parent.session, agent: agent ?? session } : { session, agent };
}

/** The session that answers for `id` today: a subagent's root, and after `/clear` the successor. */
export function currentSession(store: Store, id: string): string {
  const { session } = actorOf(store, id);
  return store.get<{ successor: string | null }>("SELECT successor FROM sessions WHERE id = ?", session)?.successor ??
    session;
}

export function readSession(store: Store, id: string, ttl: number, now: number): Session | undefined {
  const row = store.get<Omit<Session, "state" | "activeUntil"> & { closed: number | null; busyUntil: number }>(
    `SELECT id, client, host, pid, pid_since AS pidSince, place, seen_at AS seenAt, mid_turn AS midTurn,
      closed_at AS closed, max(
        (SELECT ifnull(max(deadline), 0) FROM calls WHERE session = ?1 AND ended_at IS NULL),
        (SELECT ifnull(max(running_until), 0) FROM subagents WHERE session = ?1)) AS busyUntil
     FROM sessions WHERE id = ?1`,
    id,
  );
  if (!row) return undefined;
  const ahead = row.seenAt - now;
  if (ahead > MINUTE && store.writable) {
    followClockBack(store, id, ahead);
    return readSession(store, id, ttl, now);
  }
  const activeUntil = Math.max(row.seenAt + ttl, row.busyUntil);
  const state = row.closed ? "closed" : now <= activeUntil ? "active" : "idle";
  const midTurn = Boolean(row.midTurn) && (state === "active" || now - row.seenAt < LONGEST_PAUSE);
  return { ...row, state, activeUntil, midTurn };
}

/** After the clock is set back, a dead session would otherwise look active until it catches up. */
function followClockBack(store: Store, id: string, jump: number): void {
  store.transaction(() => {
    store.run("UPDATE sessions SET seen_at = seen_at - ? WHERE id = ?", jump, id);
    store.run("UPDATE calls SET deadline = deadline - ? WHERE session = ? AND ended_at IS NULL", jump, id);
    store.run("UPDATE subagents SET running_until = running_until - ? WHERE session = ?", jump, id);
  });
}

/**
 * The heartbeat. Where the client names no process, the hook's parent is taken for it once it has been the same
 * twice: a shell that only launches the hook would be a new one each time.
 */
export function hearFrom(store: Store, actor: Actor, sighting: Sighting, now: number): void {
  const known = store.get<{ pid: number | null; parent: number }>(
    "SELECT pid, parent_pid AS parent FROM sessions WHERE id = ?",
    actor.session,
  );
  const pid = sighting.pid ?? (known?.parent === Deno.ppid && sighting.client !== "claude" ? Deno.ppid : null);
  // Late news may come from a hook that has left its parent.
  if (!known || (!sighting.late && (known.pid !== pid || known.parent !== Deno.ppid))) {
    store.run(
      `INSERT INTO sessions (id, client, host, pid, parent_pid, pid_since) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT DO UPDATE SET host = ?3, pid = ?4, parent_pid = ?5, pid_since = iif(pid IS ?4, pid_since, ?6)`,
      ...[actor.session, sighting.client, Deno.hostname(), pid, Deno.ppid, now],
    );
  }
  store.run(
    "UPDATE sessions SET seen_at = ?, place = ifnull(?, place), closed_at = iif(?, closed_at, NULL) WHERE id = ?",
    ...[now, actor.agent ? null : sighting.place ?? null, Number(sighting.late), actor.session],
  );
}

export function setMidTurn(store: Store, session: string, midTurn: boolean): void {
  store.run("UPDATE sessions SET mid_turn = ?1 WHERE id = ?2 AND mid_turn != ?1", Number(midTurn), session);
}

export function markSubagent(store: Store, { session, agent }: Actor, runningUntil: number): void {
  if (agent) store.run("INSERT OR REPLACE INTO subagents VALUES (?, ?, ?)", agent, session, runningUntil);
}

export function runningSubagents(store: Store, session: string, now: number): string[] {
  return store.all<{ id: string }>("SELECT id FROM subagents WHERE session = ? AND running_until > ?", session, now)
    .map(({ id }) => id);
}

/** Ends a session for good: its leases go, and its changes are the person's unless it is resumed. */
export function closeSession(store: Store, session: string, now: number): void {
  store.run("UPDATE sessions SET closed_at = ?, mid_turn = 0 WHERE id = ?", now, session);
  store.run("UPDATE calls SET ended_at = min(deadline, ?) WHERE session = ? AND ended_at IS NULL", now, session);
  store.run("UPDATE subagents SET running_until = 0 WHERE session = ?", session);
  store.run("DELETE FROM leases WHERE session = ?", session);
}

/** Notes a `/clear`. The session keeps its holds for the successor that is about to start. */
export function markCleared(store: Store, session: string, now: number): void {
  store.run("UPDATE sessions SET cleared_at = ?, mid_turn = 0 WHERE id = ?", now, session);
}

/** A resumed session speaks for itself again, even if it was once cleared. */
export function markStarted(store: Store, session: string): void {
  store.run("UPDATE sessions SET cleared_at = NULL, successor = NULL WHERE id = ?", session);
}

/** Hands `heir` all that the session it replaced through `/clear` held, if the two can be linked. */
export function inherit(store: Store, heir: string, { pid }: Sighting, now: number): void {
  const candidates = store.all<{ id: string; sameParent: number }>(
    `SELECT old.id, old.parent_pid = new.parent_pid AS sameParent FROM sessions old, sessions new
     WHERE new.id = ?1 AND old.id != ?1 AND old.client = new.client AND old.host = new.host
       AND old.successor IS NULL AND old.closed_at IS NULL
       AND iif(?2 IS NULL, old.cleared_at > ?3 AND (sameParent OR old.place IS new.place), old.pid = ?2)
     ORDER BY sameParent DESC, old.cleared_at DESC, old.seen_at DESC`,
    ...[heir, pid ?? null, now - CLEAR_SPAN],
  );
  const [old] = candidates;
  if (!old || (!pid && !old.sameParent && candidates.length > 1)) return;
  store.run("UPDATE leases SET session = ? WHERE session = ?", heir, old.id);
  store.run("UPDATE sessions SET successor = ?1 WHERE id = ?2 OR successor = ?2", heir, old.id);
  store.run("UPDATE OR IGNORE visits SET session = ? WHERE session = ?", heir, old.id);
  closeSession(store, old.id, now);
}
