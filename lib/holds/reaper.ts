/** Closes sessions whose process is gone. The hook cannot see processes, so the CLI does this as it looks. @module */

import { type Liveness, livenessOf } from "./liveness.ts";
import { writeLog } from "./log.ts";
import { closeSession, type Session } from "./sessions.ts";
import type { Store } from "./store.ts";

type SessionProcess = Pick<Session, "id" | "host" | "pid" | "pidSince">;

export function livenessOfSession({ host, pid, pidSince }: SessionProcess): Liveness {
  return livenessOf({ host, pid, seenAt: pidSince });
}

/** Closes the dead among the sessions that worked at `root`, or among all. */
export function closeGoneSessions(store: Store, root?: string): void {
  const gone = store.all<SessionProcess>(
    `SELECT id, host, pid, pid_since AS pidSince FROM sessions WHERE closed_at IS NULL AND pid NOT NULL
     AND (?1 IS NULL OR place = ?1 OR id IN (SELECT session FROM visits WHERE root = ?1 UNION SELECT session FROM leases WHERE root = ?1))`,
    root ?? null,
  ).filter((session) => livenessOfSession(session) === "gone");
  for (const session of gone) closeIfGone(store, session, root);
}

export function closeIfGone(store: Store, session: SessionProcess, root?: string): void {
  if (!store.writable || livenessOfSession(session) !== "gone") return;
  store.transaction(() => {
    // It may have been resumed, in a new process, since we looked.
    if (!store.get("SELECT 1 FROM sessions WHERE id = ? AND pid = ? AND closed_at IS NULL", session.id, session.pid)) {
      return;
    }
    closeSession(store, session.id, Date.now());
    writeLog(store, "close", root ?? null, session.id, `process ${session.pid} is gone`);
  });
}
