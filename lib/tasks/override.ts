/** What it takes to end a lock that is not the caller's: a reason, an unchanged lock, and two records. @module */

import { ProjectLockError } from "../errors.ts";
import { auditOverride } from "../holds/audit.ts";
import { withStore } from "../holds/store.ts";
import { requireCount, usage } from "../usage.ts";
import { holderOf, TaskHeldError } from "./errors.ts";
import { quotedScalar } from "./fields.ts";
import { labelOf } from "./ids.ts";
import type { Project } from "./project.ts";
import { type Claimant, isObstacle, type Standing } from "./standing.ts";
import type { ChangeTaskOptions, TaskRecord } from "./types.ts";

const LONGEST_REASON = 1000;

export function checkChangeOptions({ force, reason, token }: ChangeTaskOptions): void {
  if (force && !reason?.trim()) throw usage("--force needs a --reason, which is recorded");
  if (reason && reason.length > LONGEST_REASON) throw usage(`A reason may have at most ${LONGEST_REASON} characters`);
  requireCount(token, "token");
}

/**
 * Makes the gate for one operation. Given a task's locks at each attempt, it throws unless all may be removed, and
 * returns what the commit message must add. A forced operation must show it only fetched locks.
 */
export function gatekeeper(
  action: "lock" | "unlock",
  project: Project,
  { email, anchor }: Claimant,
  { force, reason = "", token }: ChangeTaskOptions,
): (locks: readonly TaskRecord[], judge: (lock: TaskRecord) => Standing) => string {
  let firstSeen: readonly TaskRecord[] | undefined;
  const audited = new Set<string>();

  return (locks, judge) => {
    firstSeen ??= locks;
    let account = "";
    for (const lock of locks) {
      if (token !== undefined && lock.token !== token) throw replaced(lock, token);
      const standing = judge(lock);
      if (!isObstacle(standing)) continue;
      // Force is aimed at the lock that was there at first, never at one that arrived during a retry.
      if (!force || !firstSeen.some(({ text }) => text === lock.text)) throw new TaskHeldError(lock, standing, action);
      if (!audited.has(lock.file)) {
        const entry = {
          action: `force-task-${action}`,
          root: project.root,
          reason,
          task: lock.id,
          remote: project.branch.remote,
          owner: lock.email,
          host: lock.host,
          session: lock.session,
          cleared_token: lock.token,
          forced_by: email ?? null,
          forced_by_session: anchor.session ?? null,
        };
        withStore((store) => auditOverride(entry, anchor.session, store));
        audited.add(lock.file);
      }
      account += `\nDisplaced: ${holderOf(lock)}`;
    }
    return account && `\n\nForced-by: ${email ?? "unknown"}\nReason: ${quotedScalar(reason)}${account}`;
  };
}

function replaced(lock: TaskRecord, token: number): ProjectLockError {
  const message = `Token ${token} does not hold task ${labelOf(lock.id)}: it is locked by ${holderOf(lock)}`;
  return new ProjectLockError("not-holder", message, 1);
}

export function removalOf(locks: readonly TaskRecord[]): Record<string, null> {
  return Object.fromEntries(locks.map(({ file }) => [file, null]));
}
