/** Looks into commits. @module */

import { ifReadable } from "../files.ts";
import { isHead, readHead, readRef } from "./refs.ts";
import type { Checkout } from "./repository.ts";
import { SUBMODULE, textOf, TREE } from "./status/binary.ts";
import { ObjectStore, type TreeEntry } from "./status/objects.ts";

export interface StoredFile {
  readonly path: string;
  readonly mode: number;
  readonly oid: string;
}

export class Commits implements Disposable {
  readonly #objects: ObjectStore;
  readonly #trees = new Map<string, Map<string, TreeEntry>>();
  readonly #roots = new Map<string, string>();

  constructor(readonly checkout: Checkout) {
    this.#objects = new ObjectStore(checkout);
  }

  /** The commit that a ref or a full id names, with any `~n` after it. Absent for Git's other forms. */
  resolve(revision: string): string | undefined {
    const [, name, steps] = /^([\w./@+-]+)((?:~\d{0,3}|\^)*)$/.exec(revision) ?? [];
    return name && ifReadable(() => {
      let commit = this.#named(name)!;
      for (const [, count] of steps.matchAll(/[~^](\d*)/g)) {
        for (let left = Number(count || 1); left > 0; left--) commit = this.#parentsOf(commit)[0];
      }
      return this.#treeOf(commit) && commit;
    });
  }

  /** The id of a file in a commit: empty if it is not there, absent if the commit cannot be read. */
  blobAt(commit: string | null, path: string): string | undefined {
    if (!commit) return "";
    return ifReadable(() => {
      const { entry, isWhole } = this.#follow(commit, path);
      return entry && isWhole && entry.mode !== TREE ? entry.oid : "";
    });
  }

  /** Whether a commit may have something in a file's place: a file, a directory, or a file where it needs a directory. */
  collides(commit: string, path: string): boolean {
    return ifReadable(() => !!this.#follow(commit, path).entry) ?? true;
  }

  /** The files that a stash entry holds: changed ones, their staged versions, and untracked ones. */
  stashed(commit: string): StoredFile[] {
    return ifReadable(() => {
      const [base, index, untracked] = this.#parentsOf(commit).map((id) => this.#treeOf(id));
      return [
        ...this.#added(base, index),
        ...this.#added(base, this.#treeOf(commit)),
        ...this.#added("", untracked ?? ""),
      ];
    }) ?? [];
  }

  [Symbol.dispose](): void {
    this.#objects[Symbol.dispose]();
  }

  *#added(before: string, after: string, prefix = ""): Generator<StoredFile> {
    for (const { name, mode, oid } of this.#entries(after).values()) {
      const old = this.#entries(before).get(name);
      if (old?.oid === oid || mode === SUBMODULE) continue;
      if (mode === TREE) yield* this.#added(old?.mode === TREE ? old.oid : "", oid, `${prefix}${name}/`);
      else yield { path: prefix + name, mode, oid };
    }
  }

  /** Goes down `path` as far as the commit has directories. */
  #follow(commit: string, path: string): { entry?: TreeEntry; isWhole: boolean } {
    const names = path.split("/");
    let entry = this.#entries(this.#treeOf(commit)).get(names.shift()!);
    while (names.length && entry?.mode === TREE) entry = this.#entries(entry.oid).get(names.shift()!);
    return { entry, isWhole: !names.length };
  }

  #named(name: string): string | undefined {
    const { gitDir, commonDir } = this.checkout;
    if (isHead(name)) return readHead(this.checkout).commit;
    const stems = ["", "refs/tags/", "refs/heads/", "refs/remotes/", "refs/remotes/origin/"];
    return readRef(gitDir, name) ?? stems.values().map((stem) => readRef(commonDir, stem + name)).find(Boolean) ?? name;
  }

  #parentsOf(commit: string): string[] {
    const header = textOf(this.#objects.read(commit, "commit")).split("\n\n")[0];
    return Array.from(header.matchAll(/^parent (\w+)/gm), ([, id]) => id);
  }

  #treeOf(commit: string): string {
    return this.#roots.getOrInsertComputed(commit, () => this.#objects.treeOfCommit(commit));
  }

  #entries(tree: string): Map<string, TreeEntry> {
    const read = () => new Map((tree ? this.#objects.tree(tree) : []).map((entry) => [entry.name, entry]));
    return this.#trees.getOrInsertComputed(tree, read);
  }
}
