/** Reads the whole of Git's index, versions 2 to 4, split or not. Throws if it is damaged. @module */

import { ifPresent } from "../../files.ts";
import type { Checkout } from "../repository.ts";
import { Cursor, oidLengthOf, textOf, viewOf } from "./binary.ts";
import { type EntrySource, HEADER_LENGTH, IndexEntry, indexVersion } from "./entry.ts";

/** Folders are walked by recursion. */
const MOST_DEPTH = 500;

export interface Index {
  /** In no promised order. A conflicted path has several. */
  readonly entries: readonly IndexEntry[];
  /** The `TREE` extension. */
  readonly cacheTree?: Uint8Array;
}

export function readIndex(checkout: Checkout): Index {
  const path = `${checkout.gitDir}/index`;
  // The time is taken first: should Git replace the file in between, more entries count as racy, not fewer.
  const info = ifPresent(() => Deno.statSync(path));
  if (!info) return { entries: [] };
  const oidLength = oidLengthOf(checkout);
  const read = (file: string) => parse(Deno.readFileSync(file), oidLength, info.mtime?.getTime() ?? 0);

  const { entries, extensions } = read(path);
  const cacheTree = extensions.get("TREE");
  const link = new Cursor(extensions.get("link") ?? new Uint8Array(oidLength));
  const shared = link.take(oidLength).toHex();
  if (/^0+$/.test(shared)) return { entries, cacheTree };
  return { entries: overlay(read(`${checkout.gitDir}/sharedindex.${shared}`).entries, entries, link), cacheTree };
}

function parse(bytes: Uint8Array, oidLength: number, writtenAt: number) {
  const cursor = new Cursor(bytes.subarray(0, -oidLength), HEADER_LENGTH);
  const entries = parseEntries(cursor, { view: viewOf(bytes), oidLength, writtenAt });
  if (cursor.at > cursor.bytes.length) throw new Error("Truncated index");
  const extensions = new Map<string, Uint8Array>();
  while (!cursor.done) {
    const name = textOf(cursor.take(4));
    if (!/^(?:[A-Z]|link|sdir)/.test(name)) throw new Error("The index needs an unknown extension");
    extensions.set(name, cursor.take(cursor.number(4)));
  }
  return { entries, extensions };
}

/** Names are gathered in one buffer and decoded together, which is several times faster than one by one. */
function parseEntries(cursor: Cursor, source: EntrySource): IndexEntry[] {
  const { bytes } = cursor;
  const sharesPrefixes = indexVersion(source.view) === 4;
  const entries: IndexEntry[] = [];
  let names = new Uint8Array(bytes.length);
  let previous = 0;
  let filled = 0;
  for (let left = source.view.getUint32(8); left > 0; left--) {
    const entry = new IndexEntry(source, cursor.at);
    cursor.at = entry.nameAt;
    const kept = sharesPrefixes ? Math.max(filled - previous - 1, 0) - cursor.offset() : 0;
    if (kept < 0 || !entry.hasKnownMode) throw new Error("Damaged index entry");
    if (filled + kept + bytes.length - cursor.at > names.length) {
      names = new Uint8Array(names.buffer.transfer(names.length * 2));
    }
    if (kept) names.copyWithin(filled, previous, previous + kept);
    previous = filled;
    filled += kept;
    let end = cursor.at;
    while ((names[filled++] = bytes[end])) end++;
    cursor.at = sharesPrefixes ? end + 1 : entry.paddedEnd(end);
    entries.push(entry);
  }
  const paths = textOf(names.subarray(0, filled)).split("\0");
  const isUnsound = (path: string) =>
    path[0] === "/" || (path.length > MOST_DEPTH && path.split("/").length > MOST_DEPTH);
  if (paths.some(isUnsound)) throw new Error("Damaged index entry");
  entries.forEach((entry, position) => entry.path = paths[position]);
  return entries;
}

/** Applies a split index to its shared part. Its first entries replace shared ones and have no names of their own. */
function overlay(shared: IndexEntry[], own: IndexEntry[], link: Cursor): IndexEntry[] {
  const [deleted, replaced] = link.done ? [[], []] : [setBits(link, shared.length), setBits(link, shared.length)];
  replaced.forEach((position, n) => shared[position] = Object.assign(own[n], { path: shared[position].path }));
  const gone = new Set(deleted);
  return shared.filter((_, position) => !gone.has(position)).concat(own.slice(replaced.length));
}

/** The positions set in an EWAH bitmap: 64-bit words, each marker giving a run and a count of literal words. */
function setBits(cursor: Cursor, limit: number): number[] {
  cursor.take(4);
  const words = new Cursor(cursor.take(cursor.number(4) * 8));
  cursor.take(4);
  const nextWord = () => viewOf(words.take(8)).getBigUint64(0);
  const positions: number[] = [];
  let position = 0;
  const add = (word: bigint) => {
    if (position > limit) throw new Error("Damaged bitmap");
    for (let bit = 0; word; bit++, word >>= 1n) if (word & 1n) positions.push(position + bit);
    position += 64;
  };
  while (!words.done) {
    const marker = nextWord();
    for (let run = (marker >> 1n) & 0xffffffffn; run > 0; run--) add(marker & 1n ? 2n ** 64n - 1n : 0n);
    for (let literals = marker >> 33n; literals > 0; literals--) add(nextWord());
  }
  return positions;
}
