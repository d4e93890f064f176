/** How a lock stands to the caller. @module */

import { sameSession } from "../holds/caller.ts";
import { type Anchor, holderLiveness } from "./anchor.ts";
import type { Obstacle } from "./errors.ts";
import type { TaskRecord } from "./types.ts";

export interface Claimant {
  readonly email?: string;
  readonly anchor: Anchor;
}

/** `reserved` has no anchor and `abandoned` a dead one; both pass to the same email. */
export type Standing = "own" | "reserved" | "abandoned" | Obstacle;

export function standingOf(lock: TaskRecord, { email, anchor }: Claimant): Standing {
  if (lock.damaged || lock.email.toLowerCase() !== email?.toLowerCase()) return "foreign";
  if (!lock.session && !lock.pid) return "reserved";
  if (isAnchoredTo(lock, anchor)) return "own";
  const liveness = holderLiveness(lock);
  return liveness === "gone" ? "abandoned" : liveness === "running" ? "live" : "unverifiable";
}

export function isObstacle(standing: Standing): standing is Obstacle {
  return standing === "foreign" || standing === "live" || standing === "unverifiable";
}

export function isAnchoredTo(lock: TaskRecord, { session, processes }: Anchor): boolean {
  if (lock.damaged || lock.host !== Deno.hostname()) return false;
  // One process can serve many sessions, and a resumed session has a new process.
  if (lock.session && session) return sameSession(lock.session, session);
  return processes.some(({ pid, pidStart, pidNamespace }) =>
    pid === lock.pid && pidStart === lock.pidStart && (!lock.pidNamespace || pidNamespace === lock.pidNamespace)
  );
}
