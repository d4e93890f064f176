/** Finds the paths that the index does not have, and tells the untracked from the ignored. @module */

import { ifReadable, isAbsence } from "../../files.ts";
import type { GitConfig } from "../config.ts";
import { below, childOf, type Environment } from "../paths.ts";
import { type Checkout, checkoutAt } from "../repository.ts";
import { searchForRoots } from "../search.ts";
import { SUBMODULE } from "./binary.ts";
import type { Folder, Scope } from "./folder.ts";
import { IgnoreRules } from "./ignored.ts";

export interface StrayOptions {
  readonly scope: Scope;
  readonly untracked: boolean;
  readonly ignored: boolean;
  readonly ignoredRepositories: boolean;
  readonly config: GitConfig;
  readonly env: Environment;
}

export interface Stray {
  readonly path: string;
  readonly layer: "untracked" | "ignored";
  readonly nested?: boolean;
  readonly inUntrackedDirectory?: boolean;
}

/** Looks in directories that the index has, and in the untracked ones below them. */
export function findStrays(checkout: Checkout, folders: readonly Folder[], options: StrayOptions): Stray[] {
  const strays = new Strays(checkout, options);
  for (const folder of folders) strays.findIn(folder);
  return strays.found;
}

class Strays {
  readonly found: Stray[] = [];
  #rules?: IgnoreRules;

  constructor(readonly checkout: Checkout, readonly options: StrayOptions) {}

  findIn(folder: Folder): void {
    const ignoreCase = this.options.config.flag("core.ignorecase");
    const key = (path: string) => ignoreCase ? path.toLowerCase() : path;
    const files = new Map(folder.files.map((entry) => [key(entry.path), entry]));
    const folders = new Set(folder.folders.values().map(({ prefix }) => key(prefix)));
    for (const item of this.#list(folder.prefix)) {
      const path = this.#pathOf(folder.prefix, item);
      const entry = files.get(key(path));
      const tracked = item.isDirectory ? folders.has(key(`${path}/`)) || entry?.mode === SUBMODULE : entry;
      if (!tracked) this.#visit(path, item, {});
    }
  }

  #visit(path: string, item: Deno.DirEntry, marks: Partial<Stray>): void {
    if (item.name === ".git" || path === ".agent-lock" || !this.options.scope.touches(path)) return;
    if (item.isFile || item.isSymlink) {
      this.#report({ path, layer: this.#isIgnored(path) ? "ignored" : "untracked", ...marks });
    } else if (item.isDirectory && !this.#isIgnored(`${path}/`)) {
      const listing = this.#list(`${path}/`);
      const inside = { inUntrackedDirectory: true };
      const hasDotGit = listing.some(({ name }) => name === ".git");
      if (hasDotGit && ifReadable(() => checkoutAt(childOf(this.checkout.root, path)))) {
        return this.#report({ path, layer: "untracked", nested: true, ...inside });
      }
      for (const child of listing) this.#visit(this.#pathOf(`${path}/`, child), child, inside);
    } else if (item.isDirectory && this.options.ignoredRepositories) this.#findRepositories(path);
  }

  #findRepositories(ignored: string): void {
    const { checkout: { root }, options: { scope } } = this;
    for (const found of searchForRoots(childOf(root, ignored), (place) => scope.touches(below(place, root)))) {
      this.#report({ path: below(found, root), layer: "ignored", nested: true, inUntrackedDirectory: true });
    }
  }

  /** A directory that cannot be listed may hold anything, so it is reported itself. */
  #list(prefix: string): Deno.DirEntry[] {
    try {
      return [...Deno.readDirSync(childOf(this.checkout.root, prefix))];
    } catch (error) {
      const matters = prefix && !isAbsence(error) && !this.#isIgnored(prefix);
      if (matters) this.#report({ path: prefix.slice(0, -1), layer: "untracked" });
      return [];
    }
  }

  #report(stray: Stray): void {
    if (this.options[stray.layer] && this.options.scope.covers(stray.path)) this.found.push(stray);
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
