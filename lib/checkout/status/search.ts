/**
 * Finds one entry of the index with a few small reads, however large the index is.
 *
 * Before version 4, entries are sorted and start at multiples of eight bytes, and a real one can be told by its mode,
 * its stated name length and its padding. So a bisection can land anywhere and pick up at the next entry.
 *
 * @module
 */

import { ifPresent, listDirectory } from "../../files.ts";
import type { Checkout } from "../repository.ts";
import { compareBytes, oidLengthOf, readAt, TREE, viewOf } from "./binary.ts";
import { type EntrySource, HEADER_LENGTH, IndexEntry, indexVersion, NAME_MASK, STAT_LENGTH } from "./entry.ts";

/** Holds a whole entry wherever it is laid, up to the longest name whose length the index states. */
const WINDOW = 2 * (NAME_MASK + 1 + 128);
/** So few bytes are left that reading on is as quick as bisecting. */
const NEAR = 512;

interface Found {
  readonly entry: IndexEntry;
  readonly name: Uint8Array;
  /** The position in the file of the entry that follows. */
  readonly next: number;
}

/** The entry of `path`. `"unknown"` means that only reading the whole index can tell. Throws if it is damaged. */
export function searchIndex(checkout: Checkout, path: string): IndexEntry | "absent" | "unknown" {
  const file = ifPresent(() => Deno.openSync(`${checkout.gitDir}/index`));
  if (!file) return "absent";
  try {
    const found = bisect(file, oidLengthOf(checkout), new TextEncoder().encode(path));
    if (typeof found !== "string") return Object.assign(found, { path });
    return listDirectory(checkout.gitDir).some(({ name }) => name.startsWith("sharedindex.")) ? "unknown" : found;
  } finally {
    file.close();
  }
}

function bisect(file: Deno.FsFile, oidLength: number, wanted: Uint8Array): IndexEntry | "absent" | "unknown" {
  if (indexVersion(viewOf(readAt(file, 0, HEADER_LENGTH))) === 4) return "unknown";
  const { size, mtime } = file.statSync();
  const writtenAt = mtime?.getTime() ?? 0;
  const firstEntry = (position: number, within: number): Found | undefined => {
    const bytes = readAt(file, position, WINDOW);
    const source = { view: viewOf(bytes), oidLength, writtenAt };
    for (let at = 0; at < Math.min(within, WINDOW / 2); at += 8) {
      const found = entryAt(bytes, source, at, position);
      if (found) return found;
    }
  };

  // Invariant: `low` is where an entry starts, and all entries before it sort before the wanted one.
  let [low, high] = [HEADER_LENGTH, size];
  let before: Found | undefined;
  for (;;) {
    const middle = high - low > NEAR ? low + Math.floor((high - low) / 16) * 8 : low;
    const found = firstEntry(middle, middle === low ? 1 : high - middle);
    const order = found ? compareBytes(found.name, wanted) : 1;
    if (found && order === 0) return found.entry;
    if (found && order < 0) [before, low] = [found, found.next];
    else if (middle > low) high = middle;
    else if (!found && !endsEntries(file, low, size - oidLength)) return "unknown";
    else break;
  }
  const inSparseDirectory = before?.entry.mode === TREE &&
    !compareBytes(before.name, wanted.subarray(0, before.name.length));
  return inSparseDirectory ? "unknown" : "absent";
}

function entryAt(bytes: Uint8Array, source: EntrySource, at: number, base: number): Found | undefined {
  const entry = new IndexEntry(source, at);
  if (at + STAT_LENGTH + source.oidLength + 4 > bytes.length || !entry.hasKnownMode) return undefined;
  const nameEnd = bytes.indexOf(0, entry.nameAt);
  const end = entry.paddedEnd(nameEnd);
  const whole = nameEnd - entry.nameAt === (entry.flags & NAME_MASK) && !bytes.subarray(nameEnd, end).some(Boolean);
  return whole ? { entry, name: bytes.subarray(entry.nameAt, nameEnd), next: base + end } : undefined;
}

/** Whether nothing but extensions lies between `position` and the checksum. Otherwise the entries are damaged. */
function endsEntries(file: Deno.FsFile, position: number, checksumAt: number): boolean {
  while (position + 8 <= checksumAt) {
    const header = readAt(file, position, 8);
    if (header[0] < 0x41 /* A */) return false;
    position += 8 + viewOf(header).getUint32(4);
  }
  return position === checksumAt;
}
