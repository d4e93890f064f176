/** The form of a refused command that reaches only the caller's own changes. @module */

import { MOST_PATHS, type OwnedChange, type Stake } from "./guard.ts";
import type { Remedy } from "./verdict.ts";

export function narrowed(stake: Stake): Remedy[] {
  const [{ action, root, changes }, isMerging] = [stake, stake.isMerging?.()];
  const all = changes.filter(({ owners }) => owners.length && owners.every(({ kind }) => kind === "mine"));
  const mine = all.slice(0, MOST_PATHS);
  const git = (words: string[], files: readonly OwnedChange[]) =>
    files.length ? [["git", "-C", root, ...words, "--", ...files.map(literal)]] : [];
  const { untracked = [], staged = [], unstaged = [] } = Object.groupBy(mine, ({ layers }) => layers[0]);
  const hasConflicts = changes.some(({ conflicted }) => conflicted);

  const commands = {
    // Undoing a merge's files one by one would leave it to be committed without them.
    discard: () =>
      hasConflicts || (isMerging && staged.length) ? [] : [
        ...git(["checkout"], unstaged),
        ...git(["restore", "--staged", "--worktree"], staged),
        ...git(["clean", "-f"], untracked),
      ],
    remove: () => mine.length ? [["rm", "--", ...mine.map(({ path }) => `${root}/${path}`)]] : [],
    // Git cannot stash a path by name once its deletion is staged.
    shelve: () =>
      isMerging || hasConflicts ? [] : [
        ...git(["reset", "-q"], staged.filter(({ unindexed }) => unindexed)),
        ...git(["stash", "push", ...untracked.length ? ["-u"] : []], mine),
      ],
    stage: () => git(["add"], mine),
    commit: () =>
      !isMerging
        ? [...git(["add"], untracked), ...git(["commit", "-m", "Your message"], mine)]
        : changes.some((change) => change.layers.includes("staged") && !all.includes(change))
        ? []
        : [...git(["add"], mine.filter(({ unindexed }) => !unindexed)), ["git", "-C", root, "commit", "--no-edit"]],
    sweep: () => [],
    overwrite: () => [],
  }[action]();
  const which = all.length > mine.length ? `the first ${mine.length} of your own ${all.length}` : "your own";
  return commands.length
    ? [{ purpose: `To ${action === "shelve" ? "stash" : action} ${which} changes only`, commands }]
    : [];
}

function literal({ path }: OwnedChange): string {
  return /^:|[*?[\\]/.test(path) ? `:(literal)${path}` : path;
}
