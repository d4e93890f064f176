/** Closes sessions whose process is gone. The hook cannot see processes, so the CLI does this as it looks. @module */

import { type Liveness, livenessOf } from "./liveness.ts";
import { writeLog } from "./log.ts";
import { closeSession, type Session } from "./sessions.ts";
import type { Store } from "./store.ts";

type SessionProcess = Pick<Session, "id" | "host" | "pid" | "pidSince">;

export function livenessOfSession({ host, pid, pidSince }: SessionProcess): Liveness {
  return livenessOf({ host, pid, seenAt: pidSince });
}

/** Closes the dead among the sessions that worked at `root`. */
export function closeGoneSessions(store: Store, root: string): void {
  const open = store.all<SessionProcess>(
    `SELECT id, host, pid, pid_since AS pidSince FROM sessions WHERE closed_at IS NULL AND pid NOT NULL AND (place = ?1
     OR id IN (SELECT session FROM visits WHERE root = ?1 UNION SELECT session FROM leases WHERE root = ?1))`,
    root,
  );
  for (const session of open) closeIfGone(store, session, root);
}

/** Says whether its process is gone, even where the store is read-only and the session stays open. */
export function closeIfGone(store: Store, session: SessionProcess, root: string): boolean {
  if (livenessOfSession(session) !== "gone") return false;
  store.transaction(() => {
    // It may have been resumed, in a new process, since we looked.
    if (!store.get("SELECT 1 FROM sessions WHERE id = ? AND pid = ? AND closed_at IS NULL", session.id, session.pid)) {
      return;
    }
    closeSession(store, session.id, Date.now());
    writeLog(store, "close", root, session.id, `process ${session.pid} is gone`);
  });
  return true;
}
