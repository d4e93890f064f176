/** A sparse index holds a directory outside the checkout as one entry, which names its tree. @module */

import type { Checkout } from "../repository.ts";
import { TREE } from "./binary.ts";
import { IndexEntry } from "./entry.ts";
import { ObjectStore } from "./objects.ts";

/** The files that such an entry stands for. Throws if a tree cannot be read. */
export function sparseFiles(objects: ObjectStore, directory: IndexEntry): IndexEntry[] {
  const filesOf = (prefix: string, tree: string): IndexEntry[] =>
    objects.tree(tree).flatMap(({ name, mode, oid }) =>
      mode === TREE ? filesOf(`${prefix}${name}/`, oid) : IndexEntry.sparse(prefix + name, mode, oid)
    );
  return filesOf(directory.path, directory.oid);
}

export function readSparseFiles(checkout: Checkout, directory: IndexEntry): IndexEntry[] {
  using objects = new ObjectStore(checkout);
  return sparseFiles(objects, directory);
}
