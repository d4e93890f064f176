/** May the caller go into a checkout at all? The rules for locks and leases. @module */

import { formatDuration, MINUTE } from "../duration.ts";
import { type Hold, type Holds, obstacleIn } from "../holds/holder.ts";
import { parseTime } from "../holds/marker.ts";
import type { Settings } from "../settings.ts";
import { quoted } from "../text.ts";
import { leaveFor, lookInto, nameOfSession, takeLock, waitFor } from "./phrases.ts";
import type { Finding } from "./verdict.ts";

/** What a call needs of one root. */
export type Need =
  /** To change the checkout itself. It is `known` to write, or only may. A `walk` comes to it from further up. */
  | { readonly kind: "entry"; readonly known: boolean; readonly byFileTool: boolean; readonly walk?: boolean }
  /** To change, through Git, what all worktrees share. */
  | { readonly kind: "shared"; readonly what: string }
  /** To write under `.git` directly. `siblings` are the repository's other worktrees. */
  | { readonly kind: "admin"; readonly siblings: readonly string[] }
  /** To set aside whatever lock is there, or if `forced` a lease too. */
  | { readonly kind: "override"; readonly forced: boolean };

export interface Target {
  readonly root: string;
  readonly isCheckout: boolean;
  readonly need: Need;
}

export interface Surroundings {
  readonly session: string;
  readonly now: number;
  holdsAt(root: string): Holds;
  settingsAt(root: string): Settings;
}

const WORTH_WAITING = 5 * MINUTE;
const WALKS_IN = " This command would walk into it: exclude that folder, or name the ones that you mean.";

export function judgeAccess(target: Target, around: Surroundings): Finding | undefined {
  const { root, need } = target;
  const holds = around.holdsAt(root);
  const { claim } = around.settingsAt(root);
  const foreignLock = holds.lock?.mine ? undefined : holds.lock;
  const refuse = (hold: Hold | undefined, summary: string) => hold && refusal(hold, summary, target, around.now);
  const demandLock = (summary: string): Finding => (
    { weight: "deny", root, summary, remedies: [takeLock(root, around.session)] }
  );

  switch (need.kind) {
    case "entry":
      if (claim === "explicit" && need.byFileTool && !holds.lock && !obstacleIn(holds)) {
        return demandLock(`${quoted(root)} must be locked before its files are edited.`);
      }
      return refuse(obstacleIn(holds), `${quoted(root)} is in use by someone else.${need.walk ? WALKS_IN : ""}`);
    case "shared":
      return refuse(foreignLock, `this changes ${need.what}, which the lock on ${quoted(root)} covers.`);
    case "admin": {
      if (holds.lock) {
        return refuse(foreignLock, `this writes Git's own files, which the lock on ${quoted(root)} covers.`);
      }
      const counts = (lock: Holds["lock"]) => lock && (!lock.mine || claim === "explicit");
      const locked = need.siblings.find((sibling) => counts(around.holdsAt(sibling).lock));
      return locked === undefined ? undefined : demandLock(
        `Git's own files are shared with the locked worktree ${quoted(locked)}, so writing them needs the lock on ${
          quoted(root)
        }.`,
      );
    }
    case "override": {
      const hold = need.forced ? obstacleIn(holds) : foreignLock;
      if (!hold || (hold.kind === "lock" && hold.session?.state === "closed")) return undefined;
      return {
        weight: "ask",
        root,
        summary: `this would take away someone else's hold on ${quoted(root)}. Only the person may decide that.`,
        details: holdLines(hold, around.now),
        remedies: [waitFor(root)],
      };
    }
  }
}

function refusal(hold: Hold, summary: string, { root, isCheckout, need }: Target, now: number): Finding {
  const finding = { weight: "deny", root, summary: `${summary} Reading is still allowed.` } as const;
  const details = holdLines(hold, now);
  const leave = isCheckout && need.kind === "entry" ? [leaveFor(root)] : [];
  if (hold.kind === "damaged" || hold.session?.state === "closed") {
    return { ...finding, details, remedies: [lookInto(root, "To see whether it was left behind"), ...leave] };
  }
  return { ...finding, details, remedies: endsSoon(hold, now) ? [waitFor(root), ...leave] : [...leave, waitFor(root)] };
}

function endsSoon(hold: Exclude<Hold, { kind: "damaged" }>, now: number): boolean {
  if (hold.kind === "lease") return true;
  const left = parseTime(hold.record.expected_until) - now;
  return hold.record.strategy === "wait" || (hold.record.strategy === "auto" && left >= 0 && left <= WORTH_WAITING);
}

/** Who, why and until when. */
export function holdLines(hold: Hold, now: number): string[] {
  if (hold.kind === "damaged") return ["- Its .agent-lock cannot be read, so it counts as held. Tell the person."];
  if (hold.kind === "lease") {
    const { client, id, seenAt, activeUntil } = hold.session;
    return [
      `- Held by ${nameOfSession(client, id)}, last heard from ${formatDuration(now - seenAt)} ago.`,
      `- Reason: it has been writing there for ${formatDuration(now - hold.acquiredAt)}.`,
      `- Until its turn ends, or for ${formatDuration(activeUntil - now)} more if it stays silent.`,
    ];
  }
  const { owner, reason, session, expected_until } = hold.record;
  const left = parseTime(expected_until) - now;
  const closed = hold.session?.state === "closed" ? " That session has closed without releasing it." : "";
  return [
    `- Locked by ${quoted(owner)}${
      session ? `, ${nameOfSession(hold.session?.client, String(session))}` : ""
    }.${closed}`,
    `- Reason given: ${quoted(reason)}`,
    `- Until it is released, ${
      left < 0 ? `which is ${formatDuration(-left)} overdue` : `expected in ${formatDuration(left)}`
    }.`,
  ];
}
