import { inspect } from "../api/inspect.ts";
import { isAmiss, mend } from "../api/mend.ts";
import { projectRoot } from "../api/root.ts";
import type { Status } from "../api/status.ts";
import { messageOf } from "../errors.ts";
import { type Store, withStore } from "../holds/store.ts";
import { print, printJson } from "../output.ts";
import { counted, shellCommand } from "../text.ts";
import { addWarning } from "../warnings.ts";
import { checkCommit } from "./check_commit.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { evidenceOfAbandonment, field, HELD, statusLines } from "./display/status_text.ts";
import { SESSION_OPTION, THRESHOLD_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Tell whether a checkout is held, by whom, and what to do",
  operands: "[PATH]",
  options: {
    "wait-threshold": THRESHOLD_OPTION,
    session: SESSION_OPTION,
    commit: { about: "For a pre-commit hook: silent unless someone else holds it" },
    json: JSON_OPTION,
  },
  examples: ["check", "check ../api --json"],
  async run({ operands: [path = "."], json, has, value }) {
    const root = projectRoot(path);
    const session = value("session");
    const { status, amiss, edited } = withStore((store) => ({
      status: inspect(store, root, { session, waitThreshold: value("wait-threshold") }),
      amiss: isAmiss(store, root),
      edited: !has("commit") && hasOpenWriter(store, root),
    }));
    if (amiss) await mend(root);
    const changes = edited ? await countChanges(root, session) : [];
    if (json) printJson({ ...status, ...changes.length && { changes } });
    if (has("commit")) return checkCommit(root, status);
    const mentions = changes.map(({ owner, files }) => field("changes", `${counted(files, "file")} by ${owner}`));
    if (!json) print(...statusLines(status, [...howToClear(status), ...mentions]));
    return status.locked ? HELD : 0;
  },
};

/** Without one, every change is the person's: `git status` tells of those, and a scan would only cost time. */
function hasOpenWriter(store: Store, root: string): boolean {
  const writers = "SELECT 1 FROM visits JOIN sessions ON id = session WHERE root = ? AND wrote AND closed_at IS NULL";
  return store.get(writers, root) !== undefined;
}

async function countChanges(root: string, session?: string): Promise<{ owner: string; files: number }[]> {
  const [{ changesAtHand }, { byOwner }] = await Promise.all([import("../api/changes.ts"), import("./changes.ts")]);
  try {
    const found = await changesAtHand(root, { session });
    return Array.from(byOwner(found), ([owner, { length }]) => ({ owner, files: length }));
  } catch (error) {
    addWarning(`Could not look at uncommitted changes: ${messageOf(error)}`); // The answer about the lock stands.
    return [];
  }
}

/** The command that clears exactly the lock that was left behind. Only `check` prints it, never a refusal. */
function howToClear(status: Status): string[] {
  const evidence = status.locked && evidenceOfAbandonment(status);
  if (!evidence) return [];
  const guard = status.kind === "damaged" ? [] : ["--expect-lock-id", status.lock.lock_id];
  const force = shellCommand("project-lock", "release", status.root, "--force", ...guard, "--reason", evidence);
  return [field("to clear", force)];
}
