/** The verdict of the Git pre-commit check. @module */

import { defaultOwner } from "../api/attempt.ts";
import type { HeldStatus, Status } from "../api/status.ts";
import { currentCaller } from "../holds/caller.ts";
import { warn } from "../output.ts";
import { loadSettings } from "../settings.ts";
import { shellCommand } from "../text.ts";
import { HELD, statusLines } from "./display/status_text.ts";

export function checkCommit(root: string, status: Status): number {
  const { enforce } = loadSettings(root);
  if (!status.locked || status.mine || enforce === "off" || isOwnTerminalLock(status)) return 0;
  warn("project-lock: Someone else holds this checkout, so a commit could take in their unfinished work");
  warn(...statusLines(status));
  if (enforce === "warn") return 0;
  warn(`Commit after \`${shellCommand("project-lock", "wait", root)}\`, or skip this check with --no-verify.`);
  return HELD;
}

/** A person has no session to be known by, and must still be able to commit under the lock they took. */
function isOwnTerminalLock({ lock }: HeldStatus): boolean {
  return !lock.session && lock.owner === defaultOwner() && !currentCaller().client;
}
