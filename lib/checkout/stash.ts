import { SECOND } from "../duration.ts";
import { readText } from "../files.ts";

export interface StashEntry {
  readonly commit: string;
  /** Git keeps whole seconds. */
  readonly at: number;
  readonly branch: string;
}

export const DETACHED = "(no branch)";

/** The stash of a repository, newest first, as `stash@{n}` counts. */
export function readStash(commonDir: string): StashEntry[] {
  const reflog = readText(`${commonDir}/logs/refs/stash`) ?? "";
  return Array.from(
    reflog.matchAll(/^\w+ (\w+) .*> (\d+) [+-]\d+(?:\t(?:(?:WIP on|On) ([^:\n]+):)?.*)?$/gm),
    ([, commit, seconds, branch = ""]) => ({ commit, at: Number(seconds) * SECOND, branch }),
  ).reverse();
}
