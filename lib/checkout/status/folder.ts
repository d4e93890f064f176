/** The index arranged as directories, and the part of the tree that a scan is limited to. @module */

import type { IndexEntry } from "./entry.ts";
import { selfAndParents, withoutSlash } from "./pathspec.ts";
import { prefixOf } from "./rule_files.ts";

export interface Folder {
  /** Empty at the top level, and ending in `/` below. */
  readonly prefix: string;
  /** One entry for each path, submodules included. */
  readonly files: IndexEntry[];
  readonly folders: Map<string, Folder>;
  /** The entry that stands for all of it in a sparse index. */
  sparse?: IndexEntry;
}

export function emptyFolder(prefix: string): Folder {
  return { prefix, files: [], folders: new Map() };
}

/** Files `entries` under `top`. Of a conflict's sides, which lie next to each other, the first is kept. */
export function arrange(entries: readonly IndexEntry[], top = emptyFolder("")): Folder {
  const known = new Map([[top.prefix, top]]);
  const folderAt = (prefix: string): Folder =>
    known.getOrInsertComputed(prefix, () => {
      const [parent, folder] = [folderAt(prefixOf(prefix)), emptyFolder(prefix)];
      parent.folders.set(prefix.slice(parent.prefix.length, -1), folder);
      return folder;
    });
  let folder = top;
  let previous = "";
  for (const entry of entries) {
    const { path } = entry;
    const prefix = path.slice(0, path.lastIndexOf("/") + 1);
    if (prefix !== folder.prefix) folder = folderAt(prefix);
    if (prefix.length === path.length) folder.sparse = entry;
    else if (!entry.conflicted || path !== previous) folder.files.push(entry);
    previous = path;
  }
  return top;
}

/** A folder and those below it that `scope` touches, each before its children. */
export function foldersIn(top: Folder, scope: Scope, found: Folder[] = []): Folder[] {
  found.push(top);
  for (const child of top.folders.values()) if (scope.touches(child.prefix)) foldersIn(child, scope, found);
  return found;
}

export class Scope {
  readonly #named: Set<string>;
  readonly #above: Set<string>;
  readonly #whole: boolean;

  constructor(within: readonly string[] = [""]) {
    this.#named = new Set(within.map(withoutSlash));
    this.#above = new Set([...this.#named].flatMap((path) => [...selfAndParents(path)]));
    this.#whole = this.#named.has("");
  }

  covers(path: string): boolean {
    return this.#whole || selfAndParents(withoutSlash(path)).some((part) => this.#named.has(part));
  }

  select(entries: readonly IndexEntry[]): readonly IndexEntry[] {
    return this.#whole ? entries : entries.filter(({ path }) => this.covers(path));
  }

  /** Whether it covers `path` or anything below. */
  touches(path: string): boolean {
    return this.covers(path) || this.#above.has(withoutSlash(path));
  }
}
