/** Walks the working tree beside the index, and sorts out what stat data and ignore rules can decide. @module */

import { isAbsence } from "../../files.ts";
import type { GitConfig } from "../config.ts";
import { childOf, type Environment } from "../paths.ts";
import { type Checkout, checkoutAt } from "../repository.ts";
import { ifReadable, SUBMODULE } from "./binary.ts";
import type { IndexEntry } from "./entry.ts";
import type { Folder, Scope } from "./folder.ts";
import { IgnoreRules } from "./ignored.ts";

export interface WalkOptions {
  readonly scope: Scope;
  readonly untracked: boolean;
  readonly ignored: boolean;
  readonly assumedUnchanged: boolean;
  readonly config: GitConfig;
  readonly env: Environment;
}

/** A path that the index does not have. */
export interface Stray {
  readonly path: string;
  readonly layer: "untracked" | "ignored";
  readonly nested: boolean;
  readonly inUntrackedDirectory: boolean;
}

export class Walk {
  readonly changed: IndexEntry[] = [];
  /** Their content must be compared. */
  readonly unsure: [IndexEntry, Deno.FileInfo][] = [];
  readonly strays: Stray[] = [];
  /** Directories that a sparse index leaves out, yet are there. They must be expanded and visited. */
  readonly reappeared: Folder[] = [];

  readonly #root: string;
  readonly #sparseCheckout: boolean;
  #rules?: IgnoreRules;

  constructor(readonly checkout: Checkout, readonly options: WalkOptions) {
    this.#root = childOf(checkout.root, "");
    this.#sparseCheckout = !!options.config.flag("core.sparsecheckout");
  }

  /** `present` is false below a name that is missing or no real directory: Git does not look through a symlink. */
  visit(folder: Folder, present = true): void {
    const { scope, untracked, ignored } = this.options;
    if (folder.sparse) return void (present && this.reappeared.push(folder));
    const whole = scope.covers(folder.prefix);
    let found = 0;
    for (const entry of folder.files) {
      if ((whole || scope.covers(entry.path)) && this.#check(entry, present)) found++;
    }

    const listing = present && (untracked || ignored) ? this.#list(folder.prefix) : [];
    const directories = new Set<string>();
    for (const { name, isDirectory } of listing) if (isDirectory) directories.add(name);
    // Usually the count shows that all files here are tracked, and no name needs looking up.
    const allTracked = listing.length - directories.size === found && directories.isSubsetOf(folder.folders);
    if (listing.length && !allTracked) this.#findStrays(folder, listing);

    for (const [name, child] of folder.folders) {
      if (whole || scope.touches(child.prefix)) {
        this.visit(child, present && (directories.has(name) || this.#mayBeDirectory(folder.prefix + name)));
      }
    }
  }

  /** Returns whether a file was seen under the entry's name. */
  #check(entry: IndexEntry, inPresentFolder: boolean): boolean {
    // In a sparse checkout, Git drops the skip-worktree mark of a file that is there after all.
    if (entry.skipsWorktree && !this.#sparseCheckout) return false;
    if (entry.assumedUnchanged && !this.options.assumedUnchanged) return false;
    const info = inPresentFolder ? this.#lstat(entry.path) : undefined;
    if (!info) {
      if (!entry.skipsWorktree) this.changed.push(entry);
      return false;
    }
    const differs = info.isDirectory ? undefined : entry.differsByStat(info);
    if (differs) this.changed.push(entry);
    else if (differs === undefined) this.unsure.push([entry, info]);
    return !info.isDirectory;
  }

  #lstat(path: string): Deno.FileInfo | undefined {
    try {
      return Deno.lstatSync(this.#root + path);
    } catch {
      return undefined;
    }
  }

  #mayBeDirectory(path: string): boolean {
    return this.#lstat(path)?.isDirectory ?? false;
  }

  /** A directory that cannot be listed may hold anything, so it is reported itself. */
  #list(prefix: string): Deno.DirEntry[] {
    try {
      return [...Deno.readDirSync(this.#root + prefix)];
    } catch (error) {
      if (prefix && !isAbsence(error) && !this.#isIgnored(prefix)) this.#report(prefix.slice(0, -1), "untracked");
      return [];
    }
  }

  #findStrays(folder: Folder, listing: Deno.DirEntry[]): void {
    const { config } = this.options;
    const key = config.flag("core.ignorecase") ? (name: string) => name.toLowerCase() : (name: string) => name;
    const files = new Map(folder.files.map((entry) => [key(entry.path), entry]));
    const folders = new Set(folder.folders.values().map(({ prefix }) => key(prefix)));
    for (const item of listing) {
      const path = this.#pathOf(folder.prefix, item);
      const entry = files.get(key(path));
      const tracked = item.isDirectory ? folders.has(key(`${path}/`)) || entry?.mode === SUBMODULE : entry;
      if (!tracked) this.#visitStray(path, item, false);
    }
  }

  #visitStray(path: string, item: Deno.DirEntry, inUntrackedDirectory: boolean): void {
    if (item.name === ".git" || path === ".agent-lock" || !this.options.scope.touches(path)) return;
    if (item.isFile || item.isSymlink) {
      this.#report(path, this.#isIgnored(path) ? "ignored" : "untracked", inUntrackedDirectory);
    } else if (item.isDirectory && !this.#isIgnored(`${path}/`)) {
      const listing = this.#list(`${path}/`);
      if (listing.some(({ name }) => name === ".git") && ifReadable(() => checkoutAt(this.#root + path))) {
        return this.#report(path, "untracked", true, true);
      }
      for (const child of listing) this.#visitStray(this.#pathOf(`${path}/`, child), child, true);
    }
  }

  #report(path: string, layer: Stray["layer"], inUntrackedDirectory = false, nested = false): void {
    if (this.options[layer] && this.options.scope.covers(path)) {
      this.strays.push({ path, layer, nested, inUntrackedDirectory });
    }
  }

  /** macOS can list a name decomposed that Git records composed. */
  #pathOf(prefix: string, { name }: Deno.DirEntry): string {
    const composes = Deno.build.os === "darwin" && this.options.config.flag("core.precomposeunicode");
    return prefix + (composes ? name.normalize() : name);
  }

  #isIgnored(path: string): boolean {
    return (this.#rules ??= new IgnoreRules(this.checkout, this.options.config, this.options.env)).cover(path);
  }
}
