import { SECOND } from "../duration.ts";
import { readReflog } from "./reflog.ts";
import { readAutostashCommit } from "./refs.ts";
import { type Checkout, looseObject } from "./repository.ts";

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
export function readStash(commonDir: string): StashEntry[] {
  return readReflog(commonDir, "refs/stash").map(({ oid: commit, seconds, message }): StashEntry => {
    const [, branch = ""] = /^(?:WIP on|On) ([^:]+):/.exec(message) ?? [];
    const [spans, second] = [spansOf(commonDir, commit), seconds * SECOND];
    return { commit, branch, spans: spans.length ? spans : [[second, second + SECOND]] };
  });
}

export function readAutostash(checkout: Checkout): StashEntry[] {
  const commit = readAutostashCommit(checkout);
  return commit ? [{ commit, branch: "", spans: spansOf(checkout.commonDir, commit) }] : [];
}

function spansOf(commonDir: string, commit: string): StashEntry["spans"] {
  const object = looseObject(commonDir, commit);
  return [object?.birthtime, object?.mtime].flatMap((time) => time ? [[time.getTime(), time.getTime()] as const] : []);
}
