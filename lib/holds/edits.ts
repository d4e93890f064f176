/** Looks at the files of a checkout, and adds each new version to its file's history, with its authors. @module */

import { Baseline } from "../checkout/baseline.ts";
import { childOf, upFrom } from "../checkout/paths.ts";
import { type Checkout, timeOfIndex } from "../checkout/repository.ts";
import { blobId, readSnapshot } from "../checkout/snapshot.ts";
import { compareWithIndex } from "../checkout/status/file.ts";
import type { Change } from "../checkout/status/scan.ts";
import { changeTimeOf, contentTimeOf, stampOf } from "../checkout/times.ts";
import { lstat } from "../files.ts";
import { Authorship, wasCleared } from "./authorship.ts";
import { authorsIfReturned, forgetDisplaced } from "./displaced.ts";
import { ABSENT, extended, Histories, type Version } from "./histories.ts";
import type { Actor } from "./sessions.ts";
import type { Store } from "./store.ts";

/** A file as it is now. */
export interface SeenFile {
  /** Relative to the top level. */
  readonly path: string;
  readonly info?: Deno.FileInfo;
  /** The commit that is checked out. */
  readonly head: string | null;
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
  readonly baseline: Baseline;
  readonly #authorship: Authorship;
  #bytesHashed = 0;

  constructor(readonly store: Store, readonly checkout: Checkout) {
    this.histories = new Histories(store, checkout.root);
    this.#authorship = new Authorship(store, checkout);
    this.baseline = new Baseline(checkout);
  }

  /** Looks at one file. */
  async look(path: string): Promise<SeenFile> {
    const info = this.#infoOf(path);
    const { state, indexed = ABSENT } = await compareWithIndex(this.checkout, path, info);
    return this.#see(path, info, indexed, state === "different" || (state === "untracked" && !!info));
  }

  /** Looks at a file that a scan has found. */
  async lookAt({ path, layers, deleted, indexed = ABSENT, conflicted, stagedAt }: Change): Promise<SeenFile> {
    const info = deleted ? undefined : this.#infoOf(path);
    const file = await this.#see(path, info, indexed, !indexed || layers.some((layer) => layer !== "staged"));
    if (!layers.includes("staged")) return file;
    if (indexed) return { ...file, stagedAt, isConflicted: conflicted };
    return { ...file, differsFromIndex: !!info, history: this.#historyWithRemoval(file) };
  }

  /** The authors of a new file that has no history, without starting one. Absent for any other. */
  glanceAt({ path, layers }: Change): Actor[] | undefined {
    const info = layers[0] === "untracked" && !this.histories.has(path) && this.#infoOf(path);
    return info ? this.authorsAt(path, Math.min(changeTimeOf(info), contentTimeOf(info)), false) : undefined;
  }

  /** Who changed a file, or deleted it, at a time. */
  authorsAt(path: string, at: number, deleted: boolean): Actor[] {
    return this.#authorship.of(childOf(this.checkout.root, path), at, deleted);
  }

  /** Makes all of a change one actor's. */
  assign({ path, head, indexed, history }: SeenFile, actor: Actor): void {
    const present = { ...history.at(-1)!, authors: [actor], head };
    forgetDisplaced(this.store, childOf(this.checkout.root, path));
    this.histories.set(path, [{ ...present, serial: 0, content: indexed }, { ...present, serial: 1 }]);
  }

  /** Names the authors of the last step, unless that only put back what the index has. */
  credit({ path, differsFromIndex, history }: SeenFile, authors: readonly Actor[]): void {
    if (differsFromIndex) this.histories.set(path, history.with(-1, { ...history.at(-1)!, authors }));
  }

  /** Forgets the past of a file in which nobody has work any more. */
  forget({ path, history }: SeenFile): void {
    this.histories.set(path, [{ ...history.at(-1)!, authors: [] }]);
  }

  [Symbol.dispose](): void {
    this.baseline[Symbol.dispose]();
  }

  async #see(path: string, info: Deno.FileInfo | undefined, indexed: string, differs: boolean): Promise<SeenFile> {
    const head = (await this.baseline.head()).commit ?? null;
    const file = { path, info, head, indexed, differsFromIndex: differs, history: this.histories.of(path) };
    if (!file.history.length && !info && !differs && !indexed) return file;

    const [last, stamp] = [file.history.at(-1), stampOf(info)];
    const untouched = last?.stamp === stamp;
    const content = !differs ? indexed : !info ? ABSENT : untouched ? last.content : await this.#hash(file, info);
    if (untouched && content === last.content) return file;

    const changedAt = info ? changeTimeOf(info) : this.#timeOfDeletion(path);
    const history = this.#historyWith(file, { content, stamp, changedAt });
    this.histories.set(path, history);
    return { ...file, history };
  }

  #historyWith(file: SeenFile, found: Pick<Version, "content" | "stamp" | "changedAt">): Version[] {
    const { path, info, head, indexed, differsFromIndex, history } = file;
    const { content, stamp, changedAt } = found;
    const last = history.at(-1);
    const isAsLast = last && (stamp === last.stamp || (content !== null && content === last.content));
    // A file that is put back as the index has it loses the steps between.
    const known = isAsLast
      ? history.length - 1
      : history.findLastIndex((version) => !differsFromIndex && version.content === content && version.head === head);
    if (known >= 0) return [...history.slice(0, known), { ...history[known], ...found }];

    // With no earlier version to go by, a mere `chmod` must not make the content its author's.
    const at = info && !last ? Math.min(changedAt, contentTimeOf(info)) : changedAt;
    const place = childOf(this.checkout.root, path);
    const writers = this.authorsAt(path, at, !info);
    const returned = differsFromIndex && content &&
      authorsIfReturned(this.store, { path: place, content, head }, writers);
    const next = {
      ...found,
      serial: (last?.serial ?? 0) + 1,
      authors: returned || writers,
      head,
    };
    const isFresh = last && wasCleared(this.store, place, last.changedAt, changedAt);
    return isFresh ? [next] : extended(history, next, indexed);
  }

  /** Only the index's own time says who took a file out of it, and that is lost at the next `git status`. */
  #historyWithRemoval({ path, head, history }: SeenFile): readonly Version[] {
    if (history.some(({ content }) => content === ABSENT)) return history;
    const changedAt = timeOfIndex(this.checkout);
    const [serial, authors] = [history[0].serial - 1, this.authorsAt(path, changedAt, false)];
    this.histories.set(path, [{ serial, content: ABSENT, authors, stamp: "", changedAt, head }, ...history]);
    return this.histories.of(path);
  }

  async #hash({ path, head }: SeenFile, info: Deno.FileInfo): Promise<string | null> {
    const cost = info.size + COST_OF_A_FILE;
    if (this.#bytesHashed + cost > MOST_BYTES_HASHED) return null;
    this.#bytesHashed += cost;
    const snapshot = readSnapshot(childOf(this.checkout.root, path), info);
    return snapshot ? await blobId(snapshot.bytes, head ?? "") : null;
  }

  #infoOf(path: string): Deno.FileInfo | undefined {
    const info = lstat(childOf(this.checkout.root, path));
    return info?.isDirectory ? undefined : info;
  }

  #timeOfDeletion(path: string): number {
    const nearest = upFrom(childOf(this.checkout.root, path)).map(lstat).find(Boolean);
    return nearest ? changeTimeOf(nearest) : 0;
  }
}
