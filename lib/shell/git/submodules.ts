/** `git submodule`, and what other commands do to submodules. @module */

import { isAmong } from "../text.ts";
import type { GitCall } from "./call.ts";

export function submodule(git: GitCall): void {
  const options = git.options("-b --branch -j --jobs --depth --reference");
  const [action = "status", ...paths] = options.operands;
  if (isAmong(action, "status summary")) return;
  if (action === "foreach") {
    const script = git.args.slice(git.args.indexOf(action) + 1).join(" ").replace(/^(--\w+ |-q )+/, "");
    return submodulesOf(git).forEach((root) => git.call.within(root).runsScript(script));
  }
  git.changesFiles();
  if (!options.has("-f --force")) return;
  if (action === "update") resetSubmodules(git, paths);
  if (action === "deinit") removeSubmodules(git, paths);
}

export function resetSubmodules(git: GitCall, paths: readonly string[]): void {
  for (const root of checkedOut(git, paths)) {
    git.call.within(root).runs(["git", "reset", "--hard", "--recurse-submodules"]);
  }
}

export function removeSubmodules(git: GitCall, paths: readonly string[]): void {
  git.call.does("purge", checkedOut(git, paths));
}

/** Those within `paths`, or all if none is given. */
function checkedOut(git: GitCall, paths: readonly string[]): string[] {
  return submodulesOf(git).filter((root) =>
    git.call.exists(`${root}/.git`) && (!paths.length || git.reaches(paths, root))
  );
}

export function submodulesOf({ call, workTree }: GitCall): string[] {
  const listing = call.within(workTree).content(".gitmodules")();
  return Array.from(listing.matchAll(/^\s*path\s*=\s*(.+)/gm), ([, path]) => `${workTree ?? "."}/${path}`);
}
