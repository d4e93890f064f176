/** May the caller do this to these uncommitted changes? The guard, and the claims of `files` mode. @module */

import { isRival, type Owner } from "../holds/owners.ts";
import type { Settings } from "../settings.ts";
import type { Layer } from "../shell/effects.ts";
import { counted, quoted } from "../text.ts";
import { narrowed } from "./narrowing.ts";
import { fileLines, leaveFor, lookForCrash } from "./phrases.ts";
import { type Finding, OUR_NAME, type Remedy } from "./verdict.ts";

export interface OwnedChange {
  /** Relative to the top level. */
  readonly path: string;
  /** Those that the action reaches. */
  readonly layers: readonly Layer[];
  readonly unindexed?: boolean;
  readonly conflicted?: boolean;
  readonly owners: readonly Owner[];
  /** The call names it, which answers for it. */
  readonly chosen?: boolean;
}

/** What one step of a call would do to the changes in one checkout. A `sweep` overwrites files that it does not name. */
export interface Stake {
  readonly action: "discard" | "remove" | "shelve" | "stage" | "commit" | "sweep" | "overwrite";
  readonly root: string;
  readonly changes: readonly OwnedChange[];
  /** Whether a merge or a cherry-pick has stopped, so that Git will neither commit nor stash single files. */
  isMerging?(): boolean;
}

export const MOST_PATHS = 50;

const VERBS: Record<Stake["action"], string> = {
  discard: "discard",
  remove: "delete",
  shelve: "take away",
  stage: "stage",
  commit: "commit",
  sweep: "rewrite",
  overwrite: "change",
};

export function judgeStake(stake: Stake, { claim, guard }: Settings): Finding[] {
  const { action } = stake;
  const active = (owner: Owner) => owner.kind === "active";
  if (action === "overwrite" || action === "sweep") {
    return claim === "files" ? objection(stake, isRival) : guard === "on" ? notes(stake, active) : [];
  }
  const destroys = action === "discard" || action === "remove";
  if (destroys && guard === "on") return objection(stake, ({ kind }) => kind !== "mine");
  return claim === "files" ? objection(stake, isRival) : guard === "on" ? objection(stake, active) : [];
}

function objection(stake: Stake, matters: (owner: Owner) => boolean): Finding[] {
  const { action, root } = stake;
  const foreign = stake.changes.filter(({ owners, chosen }) => !chosen && owners.some(matters));
  if (!foreign.length) return [];
  const contested = foreign.filter(({ owners }) => owners.some(({ kind }) => kind === "active"));
  const { rule, remedies } = wayOut(root, foreign, contested);
  return [{
    weight: contested.length ? "deny" : "ask",
    root,
    summary: `this would ${VERBS[action]} uncommitted work that is not yours, in ${
      counted(foreign.length, "file")
    } of ${quoted(root)}.`,
    details: [...fileLines([...new Set([...contested, ...foreign])]), rule],
    remedies: [...narrowed(stake), ...remedies],
  }];
}

function wayOut(
  root: string,
  foreign: readonly OwnedChange[],
  contested: readonly OwnedChange[],
): { rule: string; remedies: Remedy[] } {
  if (!contested.length) return { rule: "Only the person may decide that.", remedies: [adoption(root, foreign)] };
  if (contested.flatMap(({ owners }) => owners).every(({ kind, relative }) => kind !== "active" || relative)) {
    return { rule: "As a subagent, leave that to the main agent. To stage or commit a file, name it.", remedies: [] };
  }
  return {
    rule: "It stays theirs until it is committed or reverted, or their session ends.",
    remedies: [leaveFor(root), lookForCrash(root)],
  };
}

function adoption(root: string, changes: readonly OwnedChange[]): Remedy {
  const paths = changes.length > MOST_PATHS ? [root] : changes.map(({ path }) => `${root}/${path}`);
  return {
    purpose: "Only once the person has agreed, to make these changes yours",
    commands: [[OUR_NAME, "adopt", ...paths]],
  };
}

function notes({ root, changes }: Stake, matters: (owner: Owner) => boolean): Finding[] {
  return changes.filter(({ owners }) => owners.some(matters)).map((change) => ({
    weight: "note",
    root,
    key: `${root}/${change.path} ${change.owners.filter(matters).map(({ session, agent }) => `${session} ${agent}`)}`,
    summary: `${quoted(change.path)} holds another agent's uncommitted work. Keep it as you edit.`,
    details: fileLines([change]),
  }));
}

/** What a session is told at its first write. */
export function briefing(root: string, changes: readonly OwnedChange[]): Finding[] {
  const persons = changes.filter(({ owners }) => owners.some(({ kind }) => kind === "person"));
  const summary = `the person has uncommitted changes in ${counted(persons.length, "file")} of ${quoted(root)}. ` +
    "Keep them, and ask before you revert or commit them.";
  return persons.length ? [{ weight: "note", root, summary, details: fileLines(persons) }] : [];
}
