/** Compares the index with HEAD. Trees that the index's cache vouches for are not read. @module */

import { type Checkout, readHead } from "../repository.ts";
import { Cursor, ifReadable, oidLengthOf, TREE } from "./binary.ts";
import type { IndexEntry } from "./entry.ts";
import { arrange, emptyFolder, type Folder, type Scope } from "./folder.ts";
import { ObjectStore, type TreeEntry } from "./objects.ts";
import { sparseFiles } from "./sparse.ts";

/** A staged path and its entry; none for a deletion. */
export type StagedPath = readonly [path: string, entry?: IndexEntry];

export async function findStaged(
  checkout: Checkout,
  top: Folder,
  cacheTree: Uint8Array | undefined,
  { scope, quick }: { scope: Scope; quick?: boolean },
): Promise<StagedPath[]> {
  const head = ifReadable(() => readHead(checkout));
  const unborn = head?.branch !== undefined && !head.commit;
  // The first record is the top level's: an empty name, then a count that is negative once anything was staged.
  const topIsCached = cacheTree !== undefined && cacheTree[1] !== "-".charCodeAt(0);
  const headIsUnknown = head !== undefined && !head.branch && !head.commit;
  if (topIsCached && !unborn && (quick || headIsUnknown)) return [];

  using objects = await ObjectStore.open(checkout);
  const cached = (cacheTree && ifReadable(() => cachedTrees(cacheTree, oidLengthOf(checkout)))) ?? new Map();
  const staged: StagedPath[] = [];

  /** `tree` is absent if HEAD has no such directory. Against one that cannot be read, every entry is staged. */
  function compare(folder: Folder, tree: string | undefined): void {
    const { prefix, sparse } = folder;
    if (!scope.touches(prefix)) return;
    const known = sparse?.oid ?? cached.get(prefix);
    if (known && (headIsUnknown || known === tree)) return;
    if (sparse) {
      const files = ifReadable(() => sparseFiles(objects, sparse));
      if (!files) return void staged.push([prefix.slice(0, -1)]);
      folder = arrange(files, emptyFolder(prefix));
    }

    const [files, trees] = [new Map<string, TreeEntry>(), new Map<string, string>()];
    const listed = tree ? ifReadable(() => objects.tree(tree)) : [];
    // Nothing else would show that a directory which the index has lost may have held files.
    if (!listed && !folder.files.length && !folder.folders.size && prefix) staged.push([prefix.slice(0, -1)]);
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

  const { commit } = head ?? {};
  compare(top, commit && ifReadable(() => objects.treeOfCommit(commit)));
  return staged.filter(([path]) => scope.covers(path));
}

/** The id that each directory of the index would have as a tree, where Git still knows it. */
function cachedTrees(cacheTree: Uint8Array, oidLength: number): Map<string, string> {
  const trees = new Map<string, string>();
  const cursor = new Cursor(cacheTree);
  const read = (parent?: string) => {
    const name = cursor.textUntil("\0");
    const prefix = parent === undefined ? "" : `${parent}${name}/`;
    const [entries, subtrees] = cursor.textUntil("\n").split(" ").map(Number);
    if (entries >= 0) trees.set(prefix, cursor.take(oidLength).toHex());
    for (let left = subtrees; left > 0; left--) read(prefix);
  };
  read();
  return trees;
}
