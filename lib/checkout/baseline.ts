/** What a checkout has committed. The readers of objects and of reftables load only when they are needed. @module */

import { ifReadable } from "../files.ts";
import type { Commits } from "./commits.ts";
import { type Checkout, type Head, readHeadFile } from "./repository.ts";

export class Baseline implements Disposable {
  #head?: Head;
  #commits?: Commits;

  constructor(readonly checkout: Checkout) {}

  /** For code that cannot wait. Where reftables hold HEAD, it is absent until {@link head} has been awaited. */
  get knownHead(): Head | undefined {
    return this.#head ??= readHeadFile(this.checkout);
  }

  async head(): Promise<Head> {
    if (this.knownHead) return this.knownHead;
    const { readHead } = await import("./deep.ts");
    return this.#head = ifReadable(() => readHead(this.checkout)) ?? {};
  }

  /** The id of a file in a commit, by default HEAD: empty if it is not there, absent if that cannot be read. */
  async blobOf(path: string, commit?: string | null): Promise<string | undefined> {
    this.#commits ??= new (await import("./deep.ts")).Commits(this.checkout);
    return this.#commits.blobAt(commit === undefined ? (await this.head()).commit ?? null : commit, path);
  }

  [Symbol.dispose](): void {
    this.#commits?.[Symbol.dispose]();
  }
}
