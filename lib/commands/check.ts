import { check } from "../api/inspect.ts";
import { catchUp } from "../api/mend.ts";
import { type HeldStatus, projectRoot, type Status } from "../api/status.ts";
import { messageOf } from "../errors.ts";
import { isHeldByRun } from "../holds/marker.ts";
import { withStore } from "../holds/store.ts";
import { print, printJson } from "../output.ts";
import { counted, shellCommand } from "../text.ts";
import { addWarning } from "../warnings.ts";
import { checkCommit } from "./check_commit.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { field, HELD, statusLines } from "./display/status_text.ts";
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
    await catchUp(root);
    const status = check(root, { session: value("session"), waitThreshold: value("wait-threshold") });
    const changes = has("commit") ? [] : await countChanges(root, value("session"));
    if (json) printJson({ ...status, ...changes.length && { changes } });
    if (has("commit")) return checkCommit(root, status);
    const mentions = changes.map(({ owner, files }) => field("changes", `${counted(files, "file")} by ${owner}`));
    if (!json) print(...statusLines(status, [...abandonment(status), ...mentions]));
    return status.locked ? HELD : 0;
  },
};

/** A scan nearly doubles the time of a check, so a script pays for it only where agents have been editing. */
async function countChanges(root: string, session?: string): Promise<{ owner: string; files: number }[]> {
  const wasEdited = withStore((store) => store.get("SELECT 1 FROM visits WHERE root = ? AND wrote", root));
  if (!wasEdited && !Deno.stdout.isTerminal()) return [];
  const [{ changesAtHand }, { byOwner }] = await Promise.all([import("../api/changes.ts"), import("./changes.ts")]);
  try {
    return Array.from(
      byOwner(await changesAtHand(root, { session })),
      ([owner, { length }]) => ({ owner, files: length }),
    );
  } catch (error) {
    addWarning(`Could not look at uncommitted changes: ${messageOf(error)}`); // The answer about the lock stands.
    return [];
  }
}

/** The evidence that a lock was left behind, and the command that clears exactly that lock. */
function abandonment(status: Status): string[] {
  const evidence = status.locked && !status.mine && evidenceIn(status);
  if (!evidence) return [];
  const guard = status.kind === "damaged" ? [] : ["--expect-lock-id", status.lock.lock_id];
  const force = shellCommand("project-lock", "release", status.root, "--force", ...guard, "--reason", evidence);
  return [field("evidence", evidence), field("to clear", force)];
}

function evidenceIn({ kind, lock, session_state, owner_process }: HeldStatus): string {
  if (kind === "damaged") return ".agent-lock holds no readable owner.json";
  if (isHeldByRun(lock) && owner_process === "running") return "";
  return [
    ...session_state === "closed" ? ["its session has ended"] : [],
    ...owner_process === "gone" ? [`its process${lock.owner_pid ? ` ${lock.owner_pid}` : ""} is gone`] : [],
  ].join(" and ");
}
