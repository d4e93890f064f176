/**
 * Whose work is in each uncommitted change.
 *
 * A file has a short history of the versions that were seen, each with the authors of that one step. A change belongs
 * to the authors of all steps since the content that Git has. So work stays its owner's when others edit on top of it,
 * and stops being anyone's once it is committed or reverted, without our having to see that happen.
 *
 * @module
 */

import type { Commits } from "../checkout/commits.ts";
import { childOf, upFrom } from "../checkout/paths.ts";
import { type Checkout, type Head, looseObject, readHead } from "../checkout/repository.ts";
import { blobId, readSnapshot } from "../checkout/snapshot.ts";
import { compareWithIndex } from "../checkout/status/file.ts";
import type { Change } from "../checkout/status/scan.ts";
import { changeTimeOf, contentTimeOf, stampOf } from "../checkout/times.ts";
import { lstat } from "../files.ts";
import type { Layer } from "../shell/effects.ts";
import { authorsOf, wasCleared } from "./authorship.ts";
import { ABSENT, Histories, since, supersedes, type Version } from "./histories.ts";
import { type Actor, distinctActors } from "./sessions.ts";
import type { Store } from "./store.ts";

/** A file as it is now. */
export interface SeenFile {
  /** Relative to the top level. */
  readonly path: string;
  readonly info?: Deno.FileInfo;
  /** The id of the index's content, or {@link ABSENT}. */
  readonly indexed: string;
  readonly differsFromIndex: boolean;
  readonly stagedAt?: number;
  /** The index holds the sides of a conflict, which are commits and nobody's work. */
  readonly isConflicted?: boolean;
  /** Oldest first. The last is the present one. */
  readonly history: readonly Version[];
}

/** Hashing only lets an unchanged content keep its authors, so one look need not read more than this. */
const MOST_BYTES_HASHED = 32 << 20;
const COST_OF_A_FILE = 16 << 10;

export class Ledger implements Disposable {
  readonly histories: Histories;
  #bytesHashed = 0;
  #head?: Head;
  #commits?: Commits;

  constructor(readonly store: Store, readonly checkout: Checkout) {
    this.histories = new Histories(store, checkout.root);
  }

  /** Looks at one file. */
  async look(path: string): Promise<SeenFile> {
    const info = this.#infoOf(path);
    const { state, indexed = ABSENT } = await compareWithIndex(this.checkout, path, info);
    return this.#see(path, info, indexed, state === "different" || (state === "untracked" && !!info));
  }

  /** Looks at a file that a scan has found. */
  async lookAt({ path, layers, deleted, indexed = ABSENT, staged, stagedAt }: Change): Promise<SeenFile> {
    const info = deleted ? undefined : this.#infoOf(path);
    // A staged deletion gets a version too: the index's own time is lost at the next `git status`.
    const file = await this.#see(path, info, indexed, !indexed || layers.some((layer) => layer !== "staged"));
    // After `git rm --cached` the file is untracked, yet what it holds is committed.
    const isKept = !indexed && layers.includes("staged") &&
      (!info || file.history.at(-1)?.content === await this.committed(path));
    const isConflicted = layers.includes("staged") && !!indexed && !staged;
    return { ...file, stagedAt, isConflicted, ...isKept && { differsFromIndex: false } };
  }

  /** The authors of the work that lies in the given layers. */
  async authorsIn(file: SeenFile, layers: readonly Layer[]): Promise<Actor[]> {
    return distinctActors([
      ...file.isConflicted || layers.some((layer) => layer !== "staged") ? await this.#unstagedAuthors(file) : [],
      ...layers.includes("staged") && !file.isConflicted ? await this.#stagedAuthors(file) : [],
    ]);
  }

  /** The id of a file in HEAD: {@link ABSENT} if it is not there, undefined if that cannot be read. */
  async committed(path: string): Promise<string | undefined> {
    return (await this.#openCommits()).blobAt(this.#commit, path);
  }

  /** Whether a file that equals the index differs from HEAD. Git's objects are read only on some sign of that. */
  async isStaged(file: SeenFile): Promise<boolean> {
    const { path, indexed, history } = file;
    if (!indexed || !history.at(-1)?.authors.length) return false;
    if (this.histories.isUnsaved(path) || history.length === 1) {
      const [object, headLog] = [
        looseObject(this.checkout.commonDir, indexed),
        lstat(`${this.checkout.gitDir}/logs/HEAD`),
      ];
      if (!object || (headLog && changeTimeOf(object) <= changeTimeOf(headLog))) return false;
    } else if (history.at(-1)!.head !== this.#commit) return false;
    if (await this.committed(path) !== indexed) return true;
    this.forget(file);
    return false;
  }

  /** Makes all of a change one actor's. */
  assign({ path, indexed, history }: SeenFile, actor: Actor): void {
    const present = { ...history.at(-1)!, authors: [actor], head: this.#commit };
    this.histories.set(path, [{ ...present, serial: 0, content: indexed }, { ...present, serial: 1 }]);
  }

  /** Forgets the past of a file in which nobody has work any more. */
  forget({ path, history }: SeenFile): void {
    this.histories.set(path, [{ ...history.at(-1)!, authors: [] }]);
  }

  get head(): Head {
    return this.#head ??= readHead(this.checkout);
  }

  get #commit(): string | null {
    return this.head.commit ?? null;
  }

  [Symbol.dispose](): void {
    this.#commits?.[Symbol.dispose]();
  }

  async #see(path: string, info: Deno.FileInfo | undefined, indexed: string, differs: boolean): Promise<SeenFile> {
    const past = this.histories.of(path);
    const last = past.at(-1);
    const seen = (history: readonly Version[]) => ({ path, info, indexed, differsFromIndex: differs, history });
    if (!last && !info && !differs && !indexed) return seen([]);

    const stamp = stampOf(info);
    const untouched = last?.stamp === stamp;
    const content = !differs ? indexed : !info ? ABSENT : untouched ? last.content : await this.#hash(path, info);
    if (untouched && content === last.content) return seen(past);

    const changedAt = info ? changeTimeOf(info) : this.#timeOfDeletion(path);
    // With no earlier version to go by, a mere `chmod` must not make the content its author's.
    const at = info && !last ? Math.min(changedAt, contentTimeOf(info)) : changedAt;
    const found = { content, stamp, changedAt };
    const next = last && (untouched || (content !== null && content === last.content))
      ? { ...last, ...found }
      : { ...found, serial: (last?.serial ?? 0) + 1, authors: this.#authors(path, at, !info), head: this.#commit };
    const isFresh = last && next.serial !== last.serial &&
      wasCleared(this.store, childOf(this.checkout.root, path), last.changedAt, changedAt);
    const history = [...isFresh ? [] : last && supersedes(next, last, indexed) ? past.slice(0, -1) : past, next];
    this.histories.set(path, history);
    return seen(history);
  }

  async #unstagedAuthors({ path, indexed, differsFromIndex, history }: SeenFile): Promise<readonly Actor[]> {
    if (!differsFromIndex) return [];
    const present = history.at(-1)!;
    // Only its mode differs.
    if (present.content === indexed) return this.#authors(path, present.changedAt, false);
    // What was staged may never have been seen. The steps up to HEAD's content are nobody's work all the same.
    const isUnseen = indexed && history.length > 1 && !history.some(({ content }) => content === indexed);
    const steps = since(history, isUnseen ? await this.committed(path) : indexed);
    return [...await this.#uncommittedAuthors(path, steps.slice(0, -1)), ...present.authors];
  }

  async #stagedAuthors({ path, indexed, history, stagedAt }: SeenFile): Promise<readonly Actor[]> {
    const committed = await this.committed(path);
    if (committed === indexed) return [];
    const steps = since(history.slice(0, history.findLastIndex(({ content }) => content === indexed) + 1), committed);
    if (steps.length) return [...await this.#uncommittedAuthors(path, steps.slice(0, -1)), ...steps.at(-1)!.authors];
    // It was staged and changed again unseen. Failing the index's own word, Git wrote the object when it was staged.
    const object = indexed && looseObject(this.checkout.commonDir, indexed);
    const earlier = await this.#uncommittedAuthors(path, since(history, committed).slice(0, -1));
    const at = stagedAt ?? (object ? changeTimeOf(object) : this.#timeOfStaging());
    return [...earlier, ...this.#authors(path, at, !indexed)];
  }

  /** Leaves out the steps that a later commit of the file has taken in. */
  async #uncommittedAuthors(path: string, steps: readonly Version[]): Promise<Actor[]> {
    const commits = steps.some(({ head }) => head !== this.#commit) ? await this.#openCommits() : undefined;
    const stands = ({ head }: Version) => commits?.blobAt(head, path) === commits?.blobAt(this.#commit, path);
    return steps.filter(stands).flatMap(({ authors }) => authors);
  }

  #authors(path: string, at: number, deleted: boolean): Actor[] {
    const { root, gitDir } = this.checkout;
    let born: number | undefined;
    const occasion = { root, at, deleted, born: () => born ??= lstat(gitDir)?.birthtime?.getTime() ?? 0 };
    return authorsOf(this.store, childOf(root, path), occasion);
  }

  async #hash(path: string, info: Deno.FileInfo): Promise<string | null> {
    const cost = info.size + COST_OF_A_FILE;
    if (this.#bytesHashed + cost > MOST_BYTES_HASHED) return null;
    this.#bytesHashed += cost;
    const snapshot = readSnapshot(childOf(this.checkout.root, path), info);
    return snapshot ? await blobId(snapshot.bytes, this.#commit ?? "") : null;
  }

  #infoOf(path: string): Deno.FileInfo | undefined {
    const info = lstat(childOf(this.checkout.root, path));
    return info?.isDirectory ? undefined : info;
  }

  #timeOfDeletion(path: string): number {
    return upFrom(childOf(this.checkout.root, path)).map(lstat).filter((info) => !!info).map(changeTimeOf).next()
      .value ?? 0;
  }

  #timeOfStaging(): number {
    const index = lstat(`${this.checkout.gitDir}/index`);
    return index ? changeTimeOf(index) : 0;
  }

  async #openCommits(): Promise<Commits> {
    return this.#commits ??= await (await import("../checkout/deep.ts")).Commits.open(this.checkout);
  }
}
