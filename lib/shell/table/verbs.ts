/** The verbs of the table that do more than act on a path. @module */

import type { Call } from "../call.ts";
import { GitCall } from "../git/call.ts";
import { shelveBriefly } from "../git/stash.ts";
import { Options } from "../options.ts";
import { isOwn, own } from "../programs/own.ts";
import { runPackageScript } from "../programs/scripts.ts";
import { assumeConventions } from "../programs/unknown.ts";
import type { Status } from "../state.ts";
import { dirName, isAmong } from "../values.ts";

export const VERBS: Record<string, (call: Call, values: readonly string[]) => Status | void> = {
  /** Starts a program. A package's version and scope are left off its name. */
  run: (call, [program, ...args]) =>
    isOwn(call, program)
      ? own(call, args)
      : call.runs([program.replace(/^(?:npm:)?(?:@[\w.-]+\/)?([\w.-]+)(@[^/]*)?$/, "$1"), ...args]),
  /** Hands the values to a shell. */
  sh: (call, values) => call.runsScript(values.join(" ")),
  /** Runs a Git command. */
  git: (call, [command]) => call.runs(["git", ...command.split("+")]),
  /** Runs a script of `package.json`. */
  script: runPackageScript,
  /** Treats the program as one that the table lacks. */
  unknown: (call) => assumeConventions(call),
  /** Adds files next to each value. */
  beside: (call, paths) => call.does("build", paths.map((path) => call.isDirectory(path) ? path : dirName(path))),
  /** Makes directories. */
  mkdir: (call, paths) => {
    const isMissing = (path: string) => !call.isDirectory(path) || call.disk.isUnsettled(call.path(path));
    for (const path of paths.filter(isMissing)) {
      call.does("touch", path);
      call.disk.noteDirectory(call.path(path));
    }
  },
  /** Changes the mode or owner of the operands after the first, which may look like an option: `chmod -x`. */
  mode: (call) => {
    const options = new Options(call.args.map((arg) => /^-[rwxXst]+$/.test(arg) ? `a${arg}` : arg), "--reference");
    const isDeep = options.given.some(([name]) => isAmong(name, "-R --recursive"));
    call.does(isDeep ? "touchAll" : "touch", options.operands.slice(options.has("--reference") ? 0 : 1));
  },
  /** Hides the unstaged changes while it works, and puts them back. */
  shelve: (call) => shelveBriefly(new GitCall(call, "stash", [], []), ["unstaged"]),
};
