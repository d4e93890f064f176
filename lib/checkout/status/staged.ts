/** Compares the index with HEAD. Trees that the index's cache vouches for are not read. @module */

import { ifReadable } from "../../files.ts";
import { readHead } from "../refs.ts";
import type { Checkout } from "../repository.ts";
import { Cursor, oidLengthOf, TREE } from "./binary.ts";
import type { IndexEntry } from "./entry.ts";
import { arrange, emptyFolder, type Folder, type Scope } from "./folder.ts";
import { ObjectStore, type TreeEntry } from "./objects.ts";
import { sparseFiles } from "./sparse.ts";

/** A staged path and its entry; none for a deletion. */
export type StagedPath = readonly [path: string, entry?: IndexEntry];

export function findStaged(
  checkout: Checkout,
  top: Folder,
  cacheTree: Uint8Array | undefined,
  { scope, quick }: { scope: Scope; quick?: boolean },
): StagedPath[] {
  const commit = ifReadable(() => readHead(checkout).commit);
  // The first record is the top level's: an empty name, then a count that is negative once anything was staged.
  const topIsCached = cacheTree !== undefined && cacheTree[1] !== "-".charCodeAt(0);
  if (quick && topIsCached && commit) return [];

  using objects = new ObjectStore(checkout);
  const cachedTree = cachedTrees(cacheTree ?? new Uint8Array(), oidLengthOf(checkout));
  const staged: StagedPath[] = [];

  /** `tree` is absent if HEAD has no such directory. Against one that cannot be read, every entry is staged. */
  function compare(folder: Folder, tree: string | undefined): void {
    const { prefix, sparse } = folder;
    if (!scope.touches(prefix)) return;
    if (tree && tree === (sparse?.oid ?? cachedTree(prefix))) return;
    if (sparse) {
      const files = ifReadable(() => sparseFiles(objects, sparse));
      if (!files) return void staged.push([prefix.slice(0, -1)]);
      folder = arrange(files, emptyFolder(prefix));
    }

    const [files, trees] = [new Map<string, TreeEntry>(), new Map<string, string>()];
    const listed = tree ? ifReadable(() => objects.tree(tree)) : [];
    // A directory that only HEAD has, and that cannot be read, stands for its files.
    if (!listed && prefix && !folder.files.length && !folder.folders.size) staged.push([prefix.slice(0, -1)]);
    for (const item of listed ?? []) {
      if (item.mode === TREE) trees.set(item.name, item.oid);
      else files.set(prefix + item.name, item);
    }
    for (const entry of folder.files) {
      const committed = files.get(entry.path);
      if (entry.intentToAdd) continue;
      files.delete(entry.path);
      if (entry.conflicted || committed?.mode !== entry.mode || committed.oid !== entry.oid) {
        staged.push([entry.path, entry]);
      }
    }
    for (const path of files.keys()) staged.push([path]);
    for (const name of new Set([...folder.folders.keys(), ...trees.keys()])) {
      compare(folder.folders.get(name) ?? emptyFolder(`${prefix}${name}/`), trees.get(name));
    }
  }

  compare(top, commit && ifReadable(() => objects.treeOfCommit(commit)));
  return staged.filter(([path]) => scope.covers(path));
}

/** Gives the id that a directory of the index would have as a tree, where Git still knows it. */
function cachedTrees(cacheTree: Uint8Array, oidLength: number): (prefix: string) => string | undefined {
  const cursor = new Cursor(cacheTree);
  const trees = new Map<string, Uint8Array | undefined>();
  function* read(parent?: string): Generator<void> {
    const name = cursor.textUntil("\0");
    const prefix = parent === undefined ? "" : `${parent}${name}/`;
    const [entries, subtrees] = cursor.textUntil("\n").split(" ");
    trees.set(prefix, entries.startsWith("-") ? undefined : cursor.take(oidLength));
    yield;
    for (let left = Number(subtrees); left > 0; left--) yield* read(prefix);
  }
  // Reads no further than asked: when nothing is staged, the first record says so.
  const reader = read();
  return (prefix) =>
    ifReadable(() => {
      while (!trees.has(prefix) && !reader.next().done);
      return trees.get(prefix)?.toHex();
    });
}
