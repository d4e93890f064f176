/** Wording and remedies that several rules share. @module */

import type { Owner } from "../holds/owners.ts";
import { inline, quoted } from "../text.ts";
import { OUR_NAME, type Remedy } from "./verdict.ts";

const MOST_FILES_NAMED = 10;

export function nameOfSession(client: string | undefined, session: string): string {
  return `${inline(client ?? "agent")} session ${quoted(session, 60)}`;
}

export function nameOfOwner({ kind, client, session, agent }: Owner): string {
  if (kind === "person") return "the person";
  if (kind === "mine") return "you";
  return `${agent ? `subagent ${quoted(agent, 60)} of ` : ""}${nameOfSession(client, session)} (${kind})`;
}

export function fileLines(files: readonly { path: string; owners: readonly Owner[] }[]): string[] {
  const named = files.slice(0, MOST_FILES_NAMED)
    .map(({ path, owners }) => `- ${quoted(path)}: ${owners.map(nameOfOwner).join(" and ")}`);
  return files.length > named.length ? [...named, `- and ${files.length - named.length} more`] : named;
}

/** Shorter than the two minutes after which clients end a command. */
export function waitFor(root: string, purpose = "To wait for it"): Remedy {
  return { purpose, commands: [[OUR_NAME, "wait", root, "--timeout", "90s"]] };
}

export function leaveFor(root: string): Remedy {
  return {
    purpose: "To work beside it, in a worktree of your own",
    commands: [[OUR_NAME, "worktree", "--from", root]],
  };
}

export function lookInto(root: string, purpose: string): Remedy {
  return { purpose, commands: [[OUR_NAME, "check", root]] };
}

export function lookForCrash(root: string): Remedy {
  return lookInto(root, "If you think that session has crashed, to clear the way");
}

export function takeLock(root: string, session: string): Remedy {
  return {
    purpose: "To take its lock, with your own reason and estimate",
    commands: [[OUR_NAME, "acquire", root, "--reason", "edit files", "--duration", "30m", "--session", session]],
  };
}
