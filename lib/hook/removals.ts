/** What goes with a removed directory besides its files: stashes, indexes, and the worktrees that depend on it. @module */

import { childOf, isWithin, nameOf, parentOf } from "../checkout/paths.ts";
import { type Checkout, checkoutAt, rootOfGitDir, worktreesOf } from "../checkout/repository.ts";
import { ifReadable, listDirectory, lstat } from "../files.ts";
import { distinctBy } from "../lists.ts";
import type { Step } from "./steps.ts";

/** `checkouts` are those known to lie around or below the directory. */
export function stepsBeforeRemoval(directory: string, checkouts: readonly Checkout[]): Step[] {
  const repositories = repositoriesLostWith(directory, checkouts);
  const dependants = repositories.flatMap(servedBy);
  const losesAutostash = ({ root, gitDir }: Checkout) =>
    [root, `${gitDir}/rebase-merge`, `${gitDir}/rebase-apply`].some((place) => isWithin(place, directory));
  return [
    ...repositories.map((checkout): Step => ({ checkout, type: "unstash", action: "clear" })),
    ...distinctBy([...checkouts.filter(losesAutostash), ...dependants], ({ gitDir }) => gitDir)
      .map((checkout): Step => ({ checkout, type: "unshelve", drops: true })),
    ...dependants.filter(({ root }) => !isWithin(root, directory))
      .map((checkout): Step => ({ checkout, type: "unstage", paths: { include: [""] }, partly: true })),
  ];
}

/** The linked worktrees that stop working when a directory goes. */
export function worktreesOrphanedBy(directory: string, around: Checkout | undefined): Checkout[] {
  const listed = around && directory === `${around.commonDir}/worktrees` ? [around] : [];
  return [...repositoriesLostWith(directory, around ? [around] : []), ...listed].flatMap(servedBy)
    .filter(({ root }) => root !== around?.root);
}

/** A bare repository, or a submodule that is not checked out, has its Git directory for a root. */
function repositoriesLostWith(directory: string, checkouts: readonly Checkout[]): Checkout[] {
  const known = checkouts.map(({ commonDir }) => commonDir).filter((gitDir) => isWithin(gitDir, directory));
  // `rm -rf .git/*` names the parts.
  const named = nameOf(directory) === "objects" ? parentOf(directory) : directory;
  const gitDirs = new Set([...known, named].flatMap(gitDirsAt));
  return Array.from(gitDirs, (gitDir) => ({ root: rootOfGitDir(gitDir) ?? gitDir, gitDir, commonDir: gitDir }));
}

/** With those of its submodules. */
function gitDirsAt(place: string): string[] {
  if (ifReadable(() => lstat(`${place}/HEAD`)?.isFile && lstat(`${place}/objects`))) {
    return [place, ...gitDirsAt(`${place}/modules`)];
  }
  const entries = /\.git\/modules(?:\/|$)/.test(place) ? ifReadable(() => listDirectory(place)) ?? [] : [];
  return entries.filter(({ isDirectory }) => isDirectory).flatMap(({ name }) => gitDirsAt(childOf(place, name)));
}

/** A copy of a repository lists the worktrees of the original, which do not point back at it. */
function servedBy({ commonDir }: Checkout): Checkout[] {
  return worktreesOf(commonDir).filter(({ root, gitDir }) => ifReadable(() => checkoutAt(root))?.gitDir === gitDir);
}
