/**
 * Whose work is in each uncommitted change.
 *
 * A file has a short history of the versions that were seen, each with the authors of that one step. A change belongs
 * to the authors of all steps since the content that Git has. So work stays its owner's when others edit on top of it,
 * and stops being anyone's once it is committed or reverted, without our having to see that happen.
 *
 * @module
 */

import { looseObject, timeOfIndex } from "../checkout/repository.ts";
import type { Change } from "../checkout/status/scan.ts";
import { changeTimeOf } from "../checkout/times.ts";
import { lstat } from "../files.ts";
import type { Layer } from "../shell/effects.ts";
import type { Ledger, SeenFile } from "./edits.ts";
import { since, type Version } from "./histories.ts";
import type { Owner, Owners } from "./owners.ts";
import { type Actor, distinctActors, PERSON } from "./sessions.ts";

export interface Attributed extends Change {
  /** Absent for a nested repository, which has no owners. */
  readonly file?: SeenFile;
  readonly owners: readonly Owner[];
}

/** Looks at each change that a scan has found, and names its owners. */
export function attribute(ledger: Ledger, owners: Owners, changes: readonly Change[]): Promise<Attributed[]> {
  return Array.fromAsync(changes, async (change) => {
    const file = change.nested ? undefined : await ledger.lookAt(change);
    return { ...change, file, owners: file ? owners.of(await authorsIn(ledger, file, change.layers)) : [] };
  });
}

/** The authors of the work that lies in the given layers. */
export async function authorsIn(ledger: Ledger, file: SeenFile, layers: readonly Layer[]): Promise<Actor[]> {
  return distinctActors([
    ...file.isConflicted || layers.some((layer) => layer !== "staged") ? await unstagedAuthors(ledger, file) : [],
    ...layers.includes("staged") && !file.isConflicted ? await stagedAuthors(ledger, file) : [],
  ]);
}

/** Whether a file that equals the index differs from HEAD. Git's objects are read only on some sign of that. */
export async function isStaged(ledger: Ledger, file: SeenFile): Promise<boolean> {
  const { path, head, indexed, history } = file;
  const last = history.at(-1);
  if (!indexed || !last?.authors.length) return false;
  if (ledger.histories.isUnsaved(path)) {
    const { commonDir, gitDir } = ledger.checkout;
    const [object, headLog] = [looseObject(commonDir, indexed), lstat(`${gitDir}/logs/HEAD`)];
    if (!object || (headLog && changeTimeOf(object) < changeTimeOf(headLog))) return false;
  } else if (last.head !== head && last.authors.every(({ session }) => session !== PERSON.session)) return false;
  if (await ledger.baseline.blobOf(path) !== indexed) return true;
  ledger.forget(file);
  return false;
}

async function unstagedAuthors(ledger: Ledger, file: SeenFile): Promise<Actor[]> {
  const { path, indexed, differsFromIndex, history } = file;
  if (!differsFromIndex) return [];
  const present = history.at(-1)!;
  // Only its mode differs.
  if (present.content === indexed) return ledger.authorsAt(path, present.changedAt, false);
  // After `git rm --cached` a file is untracked, yet what it holds may be committed.
  if (!indexed && present.content === await ledger.baseline.blobOf(path)) return [];
  let steps = since(history, indexed);
  // The index's content may never have been seen, or it has none. The steps up to HEAD's are nobody's work all the same.
  if (steps.length > 1 && (!indexed || steps.length === history.length)) {
    steps = since(steps, await ledger.baseline.blobOf(path));
  }
  return [...await earlierAuthors(ledger, file, steps), ...present.authors];
}

async function stagedAuthors(ledger: Ledger, file: SeenFile): Promise<Actor[]> {
  const { path, indexed, history, stagedAt } = file;
  const committed = await ledger.baseline.blobOf(path);
  if (committed === indexed) return [];
  const steps = since(history.slice(0, history.findLastIndex(({ content }) => content === indexed) + 1), committed);
  if (steps.length) return [...await earlierAuthors(ledger, file, steps), ...steps.at(-1)!.authors];
  // It was staged and changed again unseen. Failing the index's own word, Git wrote the object when it was staged.
  const object = looseObject(ledger.checkout.commonDir, indexed);
  const at = stagedAt ?? (object ? changeTimeOf(object) : timeOfIndex(ledger.checkout));
  return [...await earlierAuthors(ledger, file, since(history, committed)), ...ledger.authorsAt(path, at, false)];
}

/** The authors of the steps before the last, but for those that a later commit of the file has taken in. */
async function earlierAuthors(
  { baseline }: Ledger,
  { path, head }: SeenFile,
  steps: readonly Version[],
): Promise<Actor[]> {
  const authors = [];
  for (const step of steps.slice(0, -1)) {
    const stands = step.head === head || await baseline.blobOf(path, step.head) === await baseline.blobOf(path);
    if (stands) authors.push(...step.authors);
  }
  return authors;
}
