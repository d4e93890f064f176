/** project-lock's own commands, by any of the names they are started with. @module */

import type { Call } from "../call.ts";
import { isKnown } from "../gaps.ts";
import type { Status } from "../shell.ts";
import { baseName } from "../text.ts";

const OWN_NAME = /(^|[/:])project-lock(@[^/]*)?(\.m?js|\.exe|\.cmd|\/cli(\.ts)?)?$/;

/** Whether a program, package or script is project-lock. A bare `cli.ts` is told by the package that it lies in. */
export function isOwn(call: Call, word: string): boolean {
  if (word.includes("project-lock") && OWN_NAME.test(word)) return true;
  return baseName(word) === "cli.ts" &&
    /"name":\s*"(@project-lock\/)?project-lock"/.test(call.content(word.replace(/cli\.ts$/, "deno.json"))());
}

export function runOwn(call: Call, args: readonly string[] = call.args): Status | void {
  const { disk, ledger, shell } = call, dashes = args.indexOf("--");
  const setsLockId = (shell.get("PROJECT_LOCK_ID") || undefined) !== shell.around.env("PROJECT_LOCK_ID");
  const known = args.map((arg) => isKnown(arg) ? arg : "");
  ledger.record({ kind: "own", path: disk.knownPart(shell.cwd), args: known, ...setsLockId && { setsLockId } });
  if (args[0] === "run" && dashes > 0) return call.runs(args.slice(dashes + 1));
}
