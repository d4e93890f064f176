/** The rules for what Git shares among those who use a repository: the stash, and a checkout's branch. @module */

import { isRival, type Owner } from "../holds/owners.ts";
import { quoted } from "../text.ts";
import { leaveFor, lookForCrash, nameOfOwner } from "./phrases.ts";
import type { Finding } from "./verdict.ts";

export interface Unstashing {
  readonly root: string;
  readonly action: "pop" | "drop" | "clear";
  /** The entries that the command may reach. */
  readonly entries: readonly {
    /** -1 for an autostash, which is not in the list. */
    readonly position: number;
    /** Absent if no hook saw it made. */
    readonly maker?: Owner;
    readonly owners: readonly Owner[];
  }[];
  /** The position of the caller's newest entry. */
  readonly own?: number;
}

export function judgeUnstashing({ root, action, entries, own }: Unstashing): Finding[] {
  const concerned = entries.map(({ position, maker, owners }) => {
    // What a closed session stashed for itself may go; what it took from the person may not.
    // A caller that has an entry of its own does not mean to pop the person's.
    const victims = action === "pop" && (maker || own === undefined)
      ? []
      : owners.filter(({ kind }) => kind !== "mine");
    return { position, people: maker && isRival(maker) ? [maker] : victims };
  }).filter(({ people }) => people.length);
  if (!concerned.length) return [];
  const command = ["git", "-C", root, "stash", action === "pop" ? "pop" : "drop", `stash@{${own}}`];
  const offersOwn = own !== undefined && !concerned.some(({ position }) => position === own || position < 0);
  return [{
    weight: weightOf(concerned.flatMap(({ people }) => people)),
    root,
    summary: `this would ${action} stashed work that is not yours. All worktrees share one stash.`,
    details: concerned.slice(0, 10).map(({ position, people }) =>
      `- ${position < 0 ? "the autostash" : `stash@{${position}}`}: ${people.map(nameOfOwner).join(" and ")}`
    ),
    remedies: offersOwn ? [{ purpose: "For your own newest entry", commands: [command] }] : [],
  }];
}

/** Another session that would find a different branch under its feet. */
export interface Bystander {
  readonly owner: Owner;
  readonly hasEdits: boolean;
}

export function judgeSwitch(root: string, bystanders: readonly Bystander[]): Finding[] {
  if (!bystanders.length) return [];
  return [{
    weight: weightOf(bystanders.map(({ owner }) => owner)),
    root,
    summary: `this would switch or rewind the branch of ${quoted(root)} under another session.`,
    details: bystanders.slice(0, 10).map(({ owner, hasEdits }) =>
      `- ${nameOfOwner(owner)} ${hasEdits ? "has uncommitted edits there" : "is in mid-turn there"}`
    ),
    remedies: [leaveFor(root), lookForCrash(root)],
  }];
}

function weightOf(owners: readonly Owner[]): Finding["weight"] {
  return owners.some(({ kind }) => kind === "active") ? "deny" : "ask";
}
