/** The stash, and the commands that use it on their way. @module */

import { readAutostashCommit } from "../../checkout/refs.ts";
import { ifReadable } from "../../files.ts";
import type { Layer } from "../effects.ts";
import type { Options } from "../options.ts";
import { isAmong } from "../text.ts";
import { type GitCall, TRACKED } from "./call.ts";
import { EVERYTHING, FROM_FILE, pathsGiven, pathspecOf } from "./pathspec.ts";

export function stash(git: GitCall): void {
  const options = git.options(`-m --message ${FROM_FILE}`), { operands } = options;
  const [action, ...rest] = operands.length && options.beforeDashes !== 0 ? operands : ["push", ...operands];
  if (action === "store") git.shares("stash");
  else if (action === "clear") git.does({ type: "unstash", action });
  else if (action === "apply" || action === "pop" || action === "drop") unstash(git, action, rest[0]);
  else if (action === "branch") {
    git.switches();
    unstash(git, "pop", rest[1]);
  } else if (!isAmong(action, "list show create export")) {
    const paths = pathspecOf(git, action === "save" ? [] : pathsGiven(git, options, rest));
    git.does({ type: "shelve", paths, layers: layersOf(options) });
  }
}

function layersOf(options: Options): readonly Layer[] {
  if (options.has("-S --staged")) return ["staged"];
  const tracked: readonly Layer[] = options.has("-k --keep-index") ? ["unstaged"] : TRACKED;
  if (options.has("-a --all")) return [...tracked, "untracked", "ignored"];
  return options.has("-u --include-untracked") ? [...tracked, "untracked"] : tracked;
}

function unstash(git: GitCall, action: "apply" | "pop" | "drop", name = "0"): void {
  const position = /^(?:(?:refs\/)?stash@\{(\d+)\}|(\d{1,6})|stash)$/.exec(name);
  const entry = position ? Number(position[1] ?? position[2] ?? 0) : /^[\da-f]{7,64}$/.exec(name)?.[0];
  git.does({ type: "unstash", action, ...entry !== undefined && { entry } });
}

/** Takes every tracked change away and puts it back, as `--autostash` and lint-staged do. */
export function shelveBriefly(git: GitCall, layers: readonly Layer[] = TRACKED): void {
  git.does({ type: "shelve", paths: EVERYTHING, layers, briefly: true });
}

/** The end of a rebase or a merge that had stopped brings back what was shelved for it. */
export function unshelve(git: GitCall): void {
  const checkout = git.checkout();
  if (checkout && ifReadable(() => readAutostashCommit(checkout))) git.does({ type: "unshelve" });
}
