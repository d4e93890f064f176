/** The verbs of the table that do more than act on a path. @module */

import type { Call } from "../call.ts";
import { GitCall } from "../git/call.ts";
import { shelveBriefly } from "../git/stash.ts";
import { Options } from "../options.ts";
import { compress } from "../programs/archives.ts";
import { isOwn, runOwn } from "../programs/own.ts";
import { runPackageScript } from "../programs/scripts.ts";
import { assumeConventions } from "../programs/unknown.ts";
import type { Status } from "../shell.ts";
import { dirName } from "../text.ts";

export const VERBS: Record<string, (call: Call, values: readonly string[]) => Status | void> = {
  /** Starts a program, after any `NAME=value` words. */
  run,
  /** Hands the values to a shell as one script. */
  sh: (call, values) => call.runsFragment(values.join(" ")),
  /** Hands each value to a shell. */
  each: (call, scripts) => scripts.forEach((script) => call.runsFragment(script)),
  /** Does what a Git command does, whose words are joined by `+`. */
  git: (call, [command]) => call.runs(["git", ...command.split("+")]),
  /** Copies, where either side may be `host:path`. */
  copy: (call, paths) => call.runs(["scp", "--", ...paths]),
  /** Runs a script of `package.json`. */
  script: runPackageScript,
  /** Packs or unpacks files that end in the suffix. */
  compress,
  /** Treats the program as one that the table lacks. */
  unknown: (call) => assumeConventions(call),
  /** Adds files to each directory, or next to each file. */
  beside: (call, paths) => call.does("build", paths.map((path) => call.isDirectory(path) ? path : dirName(path))),
  /** May write in each value that is a directory, as a build from source does. */
  project: (call, paths) => call.does("maybe", paths.filter((path) => call.isDirectory(path))),
  /** May write where the values of variables such as `DESTDIR=x` point. */
  assigned: (call, words) =>
    call.does("maybe", words.flatMap((word) => /^\w*(?:DEST|OUT|PREFIX|BUILD)\w*=(.+)/i.exec(word)?.[1] ?? [])),
  /** Installs into the Python environment that is active, or that the program lies in. */
  environment: (call) =>
    call.does("build", call.program.includes("/") ? dirName(dirName(call.program)) : call.shell.get("VIRTUAL_ENV")),
  /** Hides the unstaged changes while it works, and puts them back. */
  shelve: (call) => shelveBriefly(new GitCall(call, "stash", [], []), ["unstaged"]),
  /** Lets a container write in the directories that it mounts. */
  mount,
  mkdir,
  rmdir,
  /** Changes the mode or owner of the operands after the first. */
  mode,
};

function run(outer: Call, words: readonly string[]): Status | void {
  const start = words.findIndex((word) => !/^\w+=|^-$/.test(word));
  if (start < 0) return;
  const call = outer.within(undefined, words.slice(0, start)), [program, ...args] = words.slice(start);
  if (isOwn(call, program)) return runOwn(call, args);
  // A package runner takes `@scope/name@version` for `name`.
  return call.runs([/^(?:npm:)?(?:@[\w.-]+\/)?([\w.-]+)(@[^/]*)?$/.exec(program)?.[1] ?? program, ...args]);
}

function mount(call: Call, mounts: readonly string[]): void {
  const writable = mounts.filter((mount) => !/[:,](ro|readonly)\b/.test(mount));
  const sources = writable.map((mount) => /\b(?:source|src)=([^,]+)/.exec(mount)?.[1] ?? mount.split(":")[0]);
  call.does("maybe", sources.filter((source) => !/^\w[\w.-]*$/.test(source)));
}

function mkdir(call: Call, paths: readonly string[]): void {
  for (const path of paths) {
    if (!call.isDirectory(path) || call.isUnsettled(path)) call.does("touch", path);
    call.disk.noteDirectory(call.path(path));
  }
}

/** A directory with files in it stays, so nothing below it is at risk. */
function rmdir(call: Call, paths: readonly string[]): void {
  for (const path of paths) call.does(call.disk.list(call.path(path))?.length ? "maybe" : "remove", path);
}

/** The mode may look like an option, as in `chmod -x`. */
function mode(call: Call): void {
  const options = new Options(call.args.map((arg) => /^-[rwxXsti]+$/.test(arg) ? `a${arg}` : arg), "--reference");
  const paths = options.operands.slice(options.has("--reference") ? 0 : 1);
  call.does(options.has("-R --recursive") ? "touchAll" : "touch", paths);
}
