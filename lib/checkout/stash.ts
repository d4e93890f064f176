import { SECOND } from "../duration.ts";
import { readReflog } from "./refs.ts";
import { looseObject } from "./repository.ts";

export interface StashEntry {
  readonly commit: string;
  /**
   * When it may have been made, each as a start and an end. The reflog has only the committer's date, so a loose
   * object's times are preferred: both of them, as Git touches the object when the same entry is made again.
   */
  readonly spans: readonly (readonly [number, number])[];
  readonly branch: string;
}

export const DETACHED = "(no branch)";

/** The stash of a repository, newest first, as `stash@{n}` counts. */
export async function readStash(commonDir: string): Promise<StashEntry[]> {
  return (await readReflog(commonDir, "refs/stash")).map(({ oid: commit, seconds, message }): StashEntry => {
    const [, branch = ""] = /^(?:WIP on|On) ([^:]+):/.exec(message) ?? [];
    const object = looseObject(commonDir, commit);
    const times = [object?.birthtime, object?.mtime].flatMap((time) => time?.getTime() ?? []);
    const second = seconds * SECOND;
    return { commit, branch, spans: times.length ? times.map((time) => [time, time]) : [[second, second + SECOND]] };
  });
}
