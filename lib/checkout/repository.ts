/** Finds checkouts, their Git directories and their refs by reading Git's files. @module */

import { ifPresent, listDirectory, lstat, readText } from "../files.ts";
import { canonical, childOf, nameOf, parentOf, upFrom } from "./paths.ts";

/** A Git working tree. All paths are canonical. */
export interface Checkout {
  readonly root: string;
  /** Holds this worktree's `HEAD` and index. */
  readonly gitDir: string;
  /** Holds what all worktrees share: objects, refs, config and the stash. */
  readonly commonDir: string;
}

export interface Head {
  /** Short name; absent when detached. */
  readonly branch?: string;
  /** Absent before the first commit. */
  readonly commit?: string;
}

/** The checkout whose top level is exactly `root`. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = childOf(root, ".git");
  const info = ifPresent(() => Deno.statSync(dotGit));
  const pointer = info?.isFile ? /^gitdir: (.+?)[\r\n]*$/s.exec(readText(dotGit) ?? "")?.[1] : dotGit;
  if (!info || !pointer) return undefined;
  const gitDir = canonical(pointer, root);
  // Git passes over a `.git` without HEAD, such as an empty one left in a home directory.
  if (!ifPresent(() => Deno.lstatSync(`${gitDir}/HEAD`))) return undefined;
  return { root, gitDir, commonDir: info.isFile ? commonDirOf(gitDir) : gitDir };
}

/** The nearest checkout at or above a canonical path, which need not exist. */
export function findCheckout(path: string): Checkout | undefined {
  for (const directory of upFrom(path)) {
    const checkout = checkoutAt(directory);
    if (checkout) return checkout;
  }
}

/** Whether it can be scanned without a delay that anyone would notice: up to some 3,000 files. */
export function isSmall({ gitDir }: Checkout): boolean {
  return (lstat(`${gitDir}/index`)?.size ?? 0) <= 256 << 10;
}

/** When the index was last written. */
export function timeOfIndex({ gitDir }: Checkout): number {
  return lstat(`${gitDir}/index`)?.mtime?.getTime() ?? 0;
}

export function commonDirOf(gitDir: string): string {
  const pointer = readText(`${gitDir}/commondir`)?.trim();
  return pointer ? canonical(pointer, gitDir) : gitDir;
}

/** The top level of the worktree that a Git directory serves; absent for a bare repository. */
export function rootOfGitDir(gitDir: string): string | undefined {
  if (nameOf(gitDir) === ".git") return parentOf(gitDir);
  const linked = readText(`${gitDir}/gitdir`)?.trim();
  if (linked) return parentOf(canonical(linked, gitDir));
  const submodule = /^\s*worktree\s*=\s*"?(.+?)"?\s*$/m.exec(readText(`${gitDir}/config`) ?? "")?.[1];
  return submodule && canonical(submodule, gitDir);
}

/** Every worktree of a repository, the main one first. */
export function worktreesOf(commonDir: string): Checkout[] {
  const linked = listDirectory(`${commonDir}/worktrees`).map(({ name }) => `${commonDir}/worktrees/${name}`);
  return [commonDir, ...linked].flatMap((gitDir) => {
    const root = rootOfGitDir(gitDir);
    return root ? [{ root, gitDir, commonDir }] : [];
  });
}

/** Absent where reftables hold the refs. `refs.ts` reads those too, but an edit must not have to load it. */
export function readHeadFile({ gitDir, commonDir }: Checkout): Head | undefined {
  const head = readText(`${gitDir}/HEAD`)?.trim() ?? "";
  if (!head.startsWith("ref: ")) return { commit: head || undefined };
  const ref = head.slice("ref: ".length);
  // The reftable backend leaves this placeholder for older tools.
  if (ref === "refs/heads/.invalid") return undefined;
  return { branch: ref.replace(/^refs\/heads\//, ""), commit: readRefFile(commonDir, ref) };
}

/** The file of an object that is not packed. Its times say when Git wrote it. */
export function looseObject(commonDir: string, oid: string): Deno.FileInfo | undefined {
  return lstat(`${commonDir}/objects/${oid.slice(0, 2)}/${oid.slice(2)}`);
}

/** The object that a full ref name points at, loose or packed. */
export function readRefFile(commonDir: string, ref: string): string | undefined {
  const path = `${commonDir}/${ref}`;
  if (ifPresent(() => Deno.statSync(path))?.isFile) return /^[0-9a-f]{40,64}/.exec(readText(path) ?? "")?.[0];
  const packed = readText(`${commonDir}/packed-refs`) ?? "";
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}
