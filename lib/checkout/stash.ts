import { SECOND } from "../duration.ts";
import { lstat, readText } from "../files.ts";

export interface StashEntry {
  readonly commit: string;
  /** It was made between these times. The reflog has only the committer's date, so a loose object's time is preferred. */
  readonly from: number;
  readonly until: number;
  readonly branch: string;
}

export const DETACHED = "(no branch)";

/** The stash of a repository, newest first, as `stash@{n}` counts. */
export function readStash(commonDir: string): StashEntry[] {
  const reflog = readText(`${commonDir}/logs/refs/stash`) ?? "";
  return Array.from(
    reflog.matchAll(/^\w+ (\w+) .*> (\d+) [+-]\d+(?:\t(?:(?:WIP on|On) ([^:\n]+):)?.*)?$/gm),
    ([, commit, seconds, branch = ""]) => {
      const written = lstat(`${commonDir}/objects/${commit.slice(0, 2)}/${commit.slice(2)}`)?.mtime?.getTime();
      const second = Number(seconds) * SECOND;
      return { commit, branch, from: written ?? second, until: written ?? second + SECOND };
    },
  ).reverse();
}
