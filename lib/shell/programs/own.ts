/** project-lock's own commands, by any of the names they are started with. @module */

import type { Call } from "../call.ts";
import type { Status } from "../state.ts";
import { isKnown } from "../values.ts";

/** Whether a program, package or script is project-lock. A bare `cli.ts` is told by the package that it lies in. */
export function isOwn(call: Call, word: string): boolean {
  if (/(^|[/:])project-lock(@[^/]*)?(\.m?js|\.exe|\.cmd|\/cli(\.ts)?)?$/.test(word)) return true;
  return /(^|\/)cli\.ts$/.test(word) &&
    /"name":\s*"(@project-lock\/)?project-lock"/.test(call.content(word.replace(/cli\.ts$/, "deno.json"))());
}

export function own(call: Call, args: readonly string[] = call.args): Status | void {
  const { disk, shell } = call, dashes = args.indexOf("--");
  const setsLockId = (shell.get("PROJECT_LOCK_ID") || undefined) !== shell.around.env("PROJECT_LOCK_ID");
  const known = args.map((arg) => isKnown(arg) ? arg : "");
  disk.record({ kind: "own", path: disk.knownPart(shell.cwd), args: known, ...setsLockId && { setsLockId } });
  if (args[0] === "run" && dashes > 0) return call.runs(args.slice(dashes + 1));
}
