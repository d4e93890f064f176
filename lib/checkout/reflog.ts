/** The log of a ref, from whichever backend holds it. Throws if a reftable is damaged. @module */

import { Inflate, type ZStream } from "pako";
import { readText } from "../files.ts";
import { DELETED, readString, recordsIn, type Table, tablesIn } from "./reftable.ts";
import { compareBytes, Cursor } from "./status/binary.ts";

const LOG_BLOCK = "g".charCodeAt(0);
/** A table's footer ends with the places of the log and of its index, and a checksum. */
const LOG_PLACE_FROM_END = 20;
const LONGEST_BLOCK = 1 << 24;

/** One move of a ref. */
export interface Move {
  readonly oid: string;
  /** Since the epoch. */
  readonly seconds: number;
  readonly message: string;
}

/** Newest first. */
export function readReflog(gitDir: string, ref: string): Move[] {
  const text = readText(`${gitDir}/logs/${ref}`);
  if (text === undefined) return readFromTables(gitDir, ref);
  return Array.from(
    text.matchAll(/^\w+ (\w+) [^\t\n]*> (\d+) [+-]\d+(?:\t(.*))?$/gm),
    ([, oid, seconds, message = ""]) => ({ oid, seconds: Number(seconds), message }),
  ).reverse();
}

function readFromTables(gitDir: string, ref: string): Move[] {
  const prefix = new TextEncoder().encode(`${ref}\0`);
  const moves = new Map<string, Move | undefined>();
  for (const [key, move] of tablesIn(gitDir).flatMap(movesIn)) {
    if (!compareBytes(key.subarray(0, prefix.length), prefix)) moves.getOrInsert(key.toHex(), move);
  }
  // A key ends in a number that falls with time. An entry with no id only says that the log exists.
  return [...moves.keys()].sort().flatMap((key) => moves.get(key) ?? []).filter(({ oid }) => !/^0+$/.test(oid));
}

function* movesIn({ bytes, headerLength, oidLength }: Table): Generator<[Uint8Array, Move | undefined]> {
  const cursor = new Cursor(bytes, new Cursor(bytes, bytes.length - LOG_PLACE_FROM_END).number(8) || headerLength);
  while (cursor.byte() === LOG_BLOCK) {
    cursor.take(3);
    const { block, compressedLength } = inflateBlock(bytes.subarray(cursor.at));
    cursor.take(compressedLength);
    yield* recordsIn(block, (record, type) => type === DELETED ? undefined : readMove(record, oidLength));
  }
}

/** Only inflating a block shows where the next begins. */
function inflateBlock(bytes: Uint8Array): { block: Uint8Array; compressedLength: number } {
  const inflater = new Inflate();
  let stream!: ZStream;
  inflater.onStart = (started) => stream = started;
  inflater.onData = (chunk) => {
    if (stream.total_out > LONGEST_BLOCK) throw new Error("Damaged reftable");
    inflater.chunks.push(chunk);
  };
  if (!inflater.push(bytes, true)) throw new Error("Damaged reftable");
  return { block: inflater.result, compressedLength: stream.total_in };
}

function readMove(cursor: Cursor, oidLength: number): Move {
  const [_old, oid] = [cursor.take(oidLength), cursor.take(oidLength).toHex()];
  const [_name, _email, seconds, _zone] = [readString(cursor), readString(cursor), cursor.offset(), cursor.take(2)];
  return { oid, seconds, message: readString(cursor) };
}
