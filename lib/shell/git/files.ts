/** The Git commands that stage, commit, discard or shelve uncommitted changes. @module */

import { isHead } from "../../checkout/refs.ts";
import type { Layer } from "../effects.ts";
import { isKnown, SOME_FILES, withGapsAs } from "../gaps.ts";
import type { Options } from "../options.ts";
import { moveEach } from "../programs/copy.ts";
import { isAmong } from "../text.ts";
import { type GitCall, type GitModel, TRACKED } from "./call.ts";
import { FROM_FILE, pathsGiven, pathspecOf } from "./pathspec.ts";
import { unshelve } from "./stash.ts";
import { removeSubmodules, resetSubmodules, submodulesOf } from "./submodules.ts";

export const FILE_COMMANDS: Record<string, GitModel> = {
  add,
  stage: add,
  commit,
  checkout,
  switch: switchBranch,
  restore,
  reset,
  clean,
  rm,
  mv,
};

/** Where a path has a gap, or hunks are picked, there is no telling what stays staged. */
function unstage(git: GitCall, options: Options, paths: readonly string[]): void {
  const partly = options.has("-p --patch") || !paths.every(isKnown), untracks = git.name === "rm";
  git.changesIndex({
    type: "unstage",
    paths: pathspecOf(git, paths),
    ...untracks && { untracks },
    ...partly && { partly },
  });
}

/** Checks out the files of `revision`. Unforced, Git spares untracked files, but never ignored ones. */
function overlay(git: GitCall, revision: string | undefined, paths: readonly string[], force: boolean): void {
  if (isHead(revision)) return;
  const layers: Layer[] = force ? ["untracked", "ignored"] : ["ignored"];
  git.does({ type: "overlay", paths: pathspecOf(git, paths), layers, revision: isKnown(revision!) ? revision! : "" });
}

/** Puts files back as the index or `revision` has them, in submodules too if asked. */
function revert(git: GitCall, revision: string | undefined, paths: readonly string[], layers: readonly Layer[]): void {
  // Unlike `restore`, `checkout` removes no file that it is given by name.
  const removes = git.name !== "checkout" || !paths.length || git.options().has("--no-overlay");
  if (removes || !revision || !isKnown(revision)) git.discards(paths, layers);
  else git.does({ type: "discard", paths: pathspecOf(git, paths), layers, onlyIn: revision });
  overlay(git, revision, paths, true);
  const options = git.options();
  if (options.has("--no-recurse-submodules") || !submodulesOf(git).length) return;
  if (options.has("--recurse-submodules") || git.flag("submodule.recurse")) resetSubmodules(git, paths);
}

function add(git: GitCall): void {
  const options = git.options(`${FROM_FILE} --chmod`), paths = pathsGiven(git, options);
  const isTrackedOnly = options.has("-u --update -p --patch -i --interactive -e --edit --renormalize");
  if (options.has("-n --dry-run --refresh") || !(paths.length || isTrackedOnly || options.has("-A --all"))) return;
  if (options.has("-N --intent-to-add")) return git.changesIndex();
  const untracked: Layer[] = isTrackedOnly ? [] : options.has("-f --force") ? ["untracked", "ignored"] : ["untracked"];
  git.changesIndex({ type: "stage", paths: pathspecOf(git, paths), layers: ["unstaged", ...untracked] });
}

function commit(git: GitCall): void {
  const valued = "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date " +
    `--fixup --squash --cleanup --trailer ${FROM_FILE}`;
  const options = git.options(valued, "-S -u"), paths = pathsGiven(git, options);
  if (options.has("--dry-run --short --porcelain --long")) return;
  const commits = (paths: readonly string[], layers: readonly Layer[]) =>
    git.does({ type: "commit", paths: pathspecOf(git, paths), layers }, { indexOnly: true });
  if (paths.length || options.has("-a --all -p --patch --interactive")) commits(paths, TRACKED);
  else if (options.has("-o --only")) git.does({ type: "change" }, { indexOnly: true });
  else commits([], ["staged"]);
  if (options.has("-i --include")) commits([], ["staged"]);
  if (git.hasTrace("MERGE_HEAD")) unshelve(git);
}

/** Whether a lone word names a commit or a file; absent when only Git can tell, as for a file that was deleted. */
function namesCommit(git: GitCall, word: string): boolean | undefined {
  if (!isKnown(word)) return word.includes(SOME_FILES) ? false : undefined;
  const isRef = (kind: string) => git.hasRef(`refs/${kind}/${word}`);
  if (/^(-$|@|([A-Z]+_)?HEAD\b)|@\{|[~^]\d*$/.test(word)) return true;
  if (/^[./:]|[*?[]|\/$/.test(word)) return false;
  if (["heads", "tags", "remotes"].some(isRef)) return true;
  if (git.call.exists(word)) return false;
  if (/^[\da-f]{7,64}$/.test(word) || isRef("remotes/origin")) return true;
  return /\.[a-z]\w*$/i.test(word) ? false : undefined;
}

function checkout(git: GitCall): void {
  const options = git.options(`-b -B --orphan ${FROM_FILE}`), { operands, beforeDashes } = options;
  const creates = options.has("-b -B --orphan -t --track -d --detach");
  const isCommit = beforeDashes !== undefined
    ? beforeDashes > 0
    : operands.length > 0 && (creates || namesCommit(git, operands[0]));
  const source = isCommit === false ? undefined : operands[0];
  const paths = pathsGiven(git, options, operands.slice(isCommit === false ? 0 : 1));
  if (isCommit === undefined && isKnown(operands[0])) git.discards(operands.slice(0, 1), ["unstaged"]);
  // A word that cannot be worked out is most likely a branch, but may be any file.
  else if (isCommit === undefined) git.call.does("unpack", git.workTree);
  if (!paths.length && !options.has("-p --patch")) {
    moveHead(git, source, creates, options.has("-f --force"));
    return git.noteBranch(options.value("-b -B --orphan") ?? (isHead(source) ? undefined : source));
  }
  // Taking one side of a conflict in a named file is an edit: mostly it loses only the markers.
  const isResolving = options.has("--ours --theirs -2 -3") &&
    paths.every((path) => !isKnown(path) || (git.call.exists(path) && !git.call.isDirectory(path)));
  if (!isResolving) return revert(git, source, paths, source ? TRACKED : ["unstaged"]);
  if (paths.every(isKnown)) {
    git.does({ type: "discard", paths: pathspecOf(git, paths), layers: ["unstaged"], sparesConflicts: true });
  }
  git.call.does("write", paths.map((path) => withGapsAs(SOME_FILES, path)));
}

function switchBranch(git: GitCall): void {
  const options = git.options("-c --create -C --force-create --orphan"), isOrphan = options.has("--orphan");
  const target = options.operands[0] ?? (isOrphan ? "" : undefined);
  const creates = options.has("-c --create -C --force-create -d --detach");
  moveHead(git, target, creates, options.has("-f --force --discard-changes"));
  git.noteBranch(options.value("-c --create -C --force-create --orphan") ?? target);
}

function moveHead(git: GitCall, target: string | undefined, creates: boolean, force: boolean): void {
  if (force) revert(git, target, [], TRACKED);
  else if (target !== git.branch) overlay(git, target, [], false);
  if (!isHead(target) && target !== git.branch) git.switches();
  else if (creates || target) git.changesFiles();
}

function restore(git: GitCall): void {
  const options = git.options(`-s --source ${FROM_FILE}`), paths = pathsGiven(git, options);
  if (!paths.length && !options.has("-p --patch")) return;
  const source = options.value("-s --source");
  if (!options.has("-S --staged")) revert(git, source, paths, ["unstaged"]);
  else if (options.has("-W --worktree")) revert(git, source, paths, TRACKED);
  else unstage(git, options, paths);
}

function reset(git: GitCall): void {
  const options = git.options(FROM_FILE), { operands, beforeDashes } = options, [target] = operands;
  const hasMode = options.has("--hard --soft --mixed --merge --keep");
  const startsWithPath = !hasMode && target !== undefined && namesCommit(git, target) === false;
  const paths = pathsGiven(git, options, operands.slice(beforeDashes ?? (startsWithPath ? 0 : 1)));
  const hasPaths = paths.length > 0 || options.has("-p --patch");
  if (options.has("--hard")) revert(git, target, [], TRACKED);
  else if (options.has("--merge")) git.discards([], ["staged"]);
  else if (!options.has("--soft --keep")) unstage(git, options, isKnown(target ?? "") || hasPaths ? paths : operands);
  else if (isHead(target)) git.changesIndex();
  if (!hasPaths && !isHead(target)) git.switches({ indexOnly: !options.has("--hard --merge --keep") });
}

function clean(git: GitCall): void {
  const options = git.options("-e --exclude"), { operands } = options, spare = options.values("-e --exclude");
  const force = options.given.filter(([name]) => isAmong(name, "-f --force")).length;
  if (options.has("-n --dry-run")) return;
  if (!force && !options.has("-i --interactive") && git.flag("clean.requireForce") !== false) return;
  const topOnly = !options.has("-d") && !operands.length, isIgnoredOnly = options.has("-X");
  const paths = operands.some((path) => !/^:[!^(]/.test(path)) ? operands : [".", ...operands];
  const layers: Layer[] = options.has("-x -X") ? ["untracked", "ignored"] : ["untracked"];
  git.does({
    type: "discard",
    paths: pathspecOf(git, paths),
    // With -X, a pattern adds to what counts as ignored, and so to what goes.
    layers: isIgnoredOnly && !spare.length ? ["ignored"] : layers,
    ...spare.length > 0 && !isIgnoredOnly && { spare },
    ...topOnly ? { topOnly } : force > 1 && { nested: true },
  });
  // A second -f also takes the checkouts that are nested in this one.
  if (force < 2 || topOnly) return;
  const directories = paths.filter((path) => git.call.isDirectory(path));
  git.call.does("touchAll", directories);
  // A scan finds those that are untracked, but does not look far into ignored directories.
  const worktrees = options.has("-x -X") ? git.worktrees.map(({ workTree }) => workTree!) : [];
  git.call.does("purge", worktrees.filter((root) => root !== git.workTree && git.reaches(directories, root)));
}

function rm(git: GitCall): void {
  const options = git.options(FROM_FILE), paths = pathsGiven(git, options);
  if (options.has("-n --dry-run") || !paths.length) return;
  if (options.has("--cached")) unstage(git, options, paths);
  else if (!options.has("-f --force")) git.changesFiles(); // Git itself refuses to remove a changed file.
  else {
    git.discards(paths, TRACKED);
    removeSubmodules(git, paths);
  }
}

function mv(git: GitCall): void {
  const options = git.options();
  if (options.has("-n --dry-run")) return;
  git.changesFiles();
  moveEach(git.call, options);
}
