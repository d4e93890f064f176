/**
 * Tells whether one file differs from the index. The hook asks at every edit, so the usual answer takes a few small
 * reads, and all else is loaded only when needed.
 *
 * @module
 */

import type { Checkout } from "../repository.ts";
import { type IndexEntry, statOf } from "./entry.ts";
import { searchIndex } from "./search.ts";

export interface Comparison {
  readonly state: "same" | "different" | "untracked";
  /** The id of the index's content. */
  readonly indexed?: string;
}

/**
 * Compares the file at `path`, whose lstat is `info`, with the index. What cannot be read is `"different"`.
 * Unlike `git status`, it looks at files marked assume-unchanged or skip-worktree too: an edit would overwrite them.
 */
export async function compareWithIndex(
  checkout: Checkout,
  path: string,
  info: Deno.FileInfo | undefined,
): Promise<Comparison> {
  try {
    const entry = await findEntry(checkout, path);
    if (!entry) return { state: "untracked" };
    const stat = info && statOf(info);
    const differs = !stat ? !entry.skipsWorktree : entry.differsByStat(stat) ??
      await new (await import("../deep.ts")).ContentCheck(checkout).differs(entry, stat);
    return { state: differs ? "different" : "same", indexed: entry.oid };
  } catch {
    return { state: "different" };
  }
}

async function findEntry(checkout: Checkout, path: string): Promise<IndexEntry | undefined> {
  const found = searchIndex(checkout, path);
  if (found === "absent") return undefined;
  if (found !== "unknown") return found;
  const { readIndex, readSparseFiles } = await import("../deep.ts");
  const { entries } = readIndex(checkout);
  const entry = entries.find((entry) => entry.path.endsWith("/") ? path.startsWith(entry.path) : entry.path === path);
  if (!entry || entry.path === path) return entry;
  return readSparseFiles(checkout, entry).find((file) => file.path === path);
}
