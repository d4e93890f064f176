/** Walks the working tree beside the index, and sorts out what stat data can decide. @module */

import { ifReadable, lstat } from "../../files.ts";
import { childOf } from "../paths.ts";
import type { Checkout } from "../repository.ts";
import { TREE } from "./binary.ts";
import { type IndexEntry, type Stat, statOf } from "./entry.ts";
import { arrange, emptyFolder, type Folder, foldersIn } from "./folder.ts";
import type { Preload } from "./preload.ts";
import { readSparseFiles } from "./sparse.ts";
import type { StrayOptions } from "./strays.ts";

export interface WalkOptions extends StrayOptions {
  readonly unstaged: boolean;
  readonly assumedUnchanged: boolean;
}

/** The count of a directory that was not listed, or has a subdirectory that the index lacks. */
const UNCOUNTED = -1;

export class Walk {
  readonly changed: IndexEntry[] = [];
  /** Their content must be compared. */
  readonly unsure: [IndexEntry, Stat][] = [];
  /** They may hold paths that the index does not have. */
  readonly mixed: Folder[] = [];

  readonly #root: string;
  readonly #sparseCheckout: boolean;
  readonly #findsStrays: boolean;
  /** The folders that are on disk, each with the number of files it was seen to hold. */
  readonly #present = new Map<Folder, number>();

  constructor(
    readonly checkout: Checkout,
    readonly top: Folder,
    readonly options: WalkOptions,
    readonly preload: Preload,
  ) {
    const { config, untracked, ignored } = options;
    this.#root = childOf(checkout.root, "");
    this.#sparseCheckout = !!config.flag("core.sparsecheckout");
    this.#findsStrays = untracked || ignored;
  }

  /** Directories come first, which leaves the other threads more of the files. */
  run(top = this.top): void {
    this.#survey(top);
    for (const folder of foldersIn(top, this.options.scope)) {
      if (!folder.sparse) this.#checkFolder(folder);
      else if (this.#present.has(folder)) {
        const files = ifReadable(() => readSparseFiles(this.checkout, folder.sparse!)) ?? [];
        this.run(arrange(files, emptyFolder(folder.prefix)));
      }
    }
  }

  /** Notes which folders are real directories: Git does not look through a symlink. */
  #survey(folder: Folder): void {
    const counts = this.#findsStrays && this.options.unstaged;
    const listing = counts ? ifReadable(() => [...Deno.readDirSync(this.#root + folder.prefix)]) : undefined;
    const directories = listing?.filter(({ isDirectory }) => isDirectory).map(({ name }) => name) ?? [];
    const counted = listing && directories.every((name) => folder.folders.has(name));
    this.#present.set(folder, counted ? listing.length - directories.length : UNCOUNTED);

    const allSeen = counted && directories.length === folder.folders.size;
    for (const child of folder.folders.values()) {
      if (!this.options.scope.touches(child.prefix)) continue;
      if (allSeen || this.#mayBeDirectory(child)) this.#survey(child);
    }
  }

  #checkFolder(folder: Folder): void {
    const { scope, unstaged, assumedUnchanged } = this.options;
    const whole = scope.covers(folder.prefix);
    const listed = this.#present.get(folder);
    let seen = 0;
    if (unstaged) {
      folder.files.forEach((entry) => {
        // In a sparse checkout, Git drops the skip-worktree mark of a file that is there after all.
        const hidden = (entry.skipsWorktree && !this.#sparseCheckout) || (entry.assumedUnchanged && !assumedUnchanged);
        if (hidden || !(whole || scope.covers(entry.path))) return;
        const stat = listed === undefined ? undefined : this.preload.take(entry) ?? this.#lstat(entry.path);
        const differs = stat ? entry.differsByStat(stat) : !entry.skipsWorktree;
        if (differs) this.changed.push(entry);
        else if (differs === undefined) this.unsure.push([entry, stat!]);
        if (stat && stat.mode !== TREE) seen++;
      });
    }
    // Usually the count shows that all files here are tracked, and no name needs looking up.
    if (this.#findsStrays && listed !== undefined && listed !== seen) this.mixed.push(folder);
  }

  #mayBeDirectory({ prefix }: Folder): boolean {
    return ifReadable(() => lstat(this.#root + prefix.slice(0, -1))?.isDirectory ?? false) ?? true;
  }

  #lstat(path: string): Stat | undefined {
    return ifReadable(() => statOf(Deno.lstatSync(this.#root + path)));
  }
}
