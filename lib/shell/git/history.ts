/** The Git commands that bring commits or patches into a worktree, and the plumbing that does the like. @module */

import type { GitOperation } from "../effects.ts";
import type { Options } from "../options.ts";
import { patchedFiles } from "../programs/patches.ts";
import { isAmong, wordsOf } from "../text.ts";
import { type GitCall, type GitModel, TRACKED } from "./call.ts";
import { EVERYTHING } from "./pathspec.ts";
import { shelveBriefly, unshelve } from "./stash.ts";
import { submodule } from "./submodules.ts";

export const HISTORY_COMMANDS: Record<string, GitModel> = {
  merge,
  pull: merge,
  rebase,
  apply,
  bisect,
  submodule,
  "cherry-pick": applyCommits,
  revert: applyCommits,
  mergetool: (git) => git.changesFiles(),
  am: (git) => git.options().has("--show-current-patch") ? undefined : applyCommits(git),
  subtree: (git) => isAmong(git.args[0], "add merge pull") ? git.changesFiles() : git.shares("refs"),
  "sparse-checkout": (git) => isAmong(git.args[0], "list check-rules") ? undefined : git.changesFiles(),
  lfs: (git) => isAmong(git.args[0], "ls-files status env version locks fetch push") ? undefined : git.mayWrite(),
  "filter-branch": rewriteAll,
  "filter-repo": rewriteAll,
  "read-tree": readTree,
  "checkout-index": checkoutIndex,
  "update-index": (git) =>
    git.args.every((arg) => /^-q$|-refresh$/.test(arg)) ? undefined : git.changesIndex(MAY_UNSTAGE),
};

const MAY_UNSTAGE: GitOperation = { type: "unstage", paths: EVERYTHING, partly: true };
const ENDING = "--continue --abort --skip";
const RESUMING = `${ENDING} --quit --edit-todo`;
const VALUED = "-m -F -s --strategy -X --strategy-option --onto -x --exec --depth";

function autostash(git: GitCall, options: Options, isRebase: boolean): void {
  if (options.has(`--no-autostash ${RESUMING}`)) return;
  if (!options.has("--autostash") && !git.flag(isRebase ? "rebase.autoStash" : "merge.autoStash")) return;
  shelveBriefly(git);
  git.does(MAY_UNSTAGE); // Only new files come back staged.
}

/** Whether it aborts or skips a step that has stopped, which one of the `traces` in the Git directory shows. */
function givesUp(git: GitCall, traces: string): boolean {
  return git.options().has("--abort --skip") &&
    wordsOf(traces).some((name) => git.hasTrace(name));
}

/** To abort or skip a stopped step is `reset --merge`: what is staged or in conflict goes, and the rest stays. */
function applyCommits(git: GitCall): void {
  if (givesUp(git, "MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD sequencer rebase-apply")) git.discards([], ["staged"]);
  git.changesFiles();
}

function merge(git: GitCall): void {
  const options = git.options(VALUED);
  if (options.has("--dry-run")) return;
  const isRebase = git.name === "pull" && !options.has("--no-rebase") &&
    (options.has("-r --rebase") || !!git.flag("pull.rebase"));
  autostash(git, options, isRebase);
  applyCommits(git);
  if (options.has(ENDING)) unshelve(git);
}

function rebase(git: GitCall): void {
  const options = git.options(VALUED.replace("-m ", "")), branch = options.operands[options.has("--root") ? 0 : 1];
  if (options.has("--show-current-patch")) return;
  autostash(git, options, true);
  // To give up on a stopped rebase is a hard reset, which also takes what was edited since it stopped.
  if (givesUp(git, "rebase-merge rebase-apply")) git.discards([], TRACKED);
  if (branch && branch !== git.branch) git.switches();
  git.changesFiles();
  if (options.has(ENDING)) unshelve(git);
  if (options.has("--update-refs")) git.shares("refs");
  for (const script of options.values("-x --exec")) git.call.within(git.workTree).runsScript(script);
}

function apply(git: GitCall): void {
  const { call } = git, options = git.options("-p -C --directory --exclude --include --whitespace");
  if (options.has("--check --stat --numstat --summary") && !options.has("--apply")) return;
  if (options.has("--cached")) return git.changesIndex(options.has("-R --reverse") ? MAY_UNSTAGE : undefined);
  git.changesFiles();
  const inside = call.within(git.workTree).within(options.value("--directory"));
  for (const file of options.operands.length ? options.operands : ["-"]) {
    const files = patchedFiles(call.content(file)(), Number(options.value("-p") ?? 1));
    if (!files.length) inside.does("unpack", ".");
    if (!options.has("--exclude --include")) inside.does("write", files);
  }
}

function bisect(git: GitCall): void {
  const [action, ...command] = git.args;
  if (!action || isAmong(action, "log view visualize terms help")) return;
  git.switches();
  if (action === "run") git.call.runs(command);
}

function rewriteAll(git: GitCall): void {
  if (git.options().has("--analyze --dry-run")) return;
  if (git.name === "filter-repo") git.discards([], TRACKED);
  git.switches();
  git.shares("refs");
}

function readTree(git: GitCall): void {
  const options = git.options();
  if (options.has("-n --dry-run")) return;
  if (!options.has("-u")) git.changesIndex(MAY_UNSTAGE);
  else if (options.has("--reset")) git.discards([], TRACKED);
  else git.changesFiles();
}

function checkoutIndex(git: GitCall): void {
  const options = git.options("--prefix"), prefix = options.value("--prefix");
  if (prefix) git.call.within(git.workTree).does("unpack", prefix);
  else if (!options.has("-f --force")) git.changesFiles();
  else git.discards(options.operands, ["unstaged"]);
}
