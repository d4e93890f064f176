/**
 * Reads Git's reftable backend: a stack of sorted tables, of which the newest wins. Throws if a table is damaged.
 *
 * @module
 */

import { readText } from "../files.ts";
import { compareBytes, Cursor, textOf } from "./status/binary.ts";

export const DELETED = 0;
const [OBJECT, PEELED_TAG, SYMBOLIC] = [1, 2, 3];
const REF_BLOCK = "r".charCodeAt(0);

/** Neither field is set for a ref that is not there. */
interface Ref {
  readonly oid?: string;
  readonly target?: string;
}

export interface Table {
  readonly bytes: Uint8Array;
  readonly headerLength: number;
  readonly oidLength: number;
}

export function findRef(gitDir: string, name: string): Ref {
  const wanted = new TextEncoder().encode(name);
  for (const table of tablesIn(gitDir)) {
    for (const [key, ref] of refsIn(table)) {
      const order = compareBytes(key, wanted);
      if (order === 0) return ref;
      if (order > 0) break;
    }
  }
  return {};
}

/** Newest first. */
export function* tablesIn(gitDir: string): Generator<Table> {
  const names = readText(`${gitDir}/reftable/tables.list`)?.split("\n").filter(Boolean) ?? [];
  for (const name of names.reverse()) {
    const bytes = Deno.readFileSync(`${gitDir}/reftable/${name}`);
    const headerLength = bytes[4] === 2 ? 28 : 24;
    yield { bytes, headerLength, oidLength: textOf(bytes.subarray(24, headerLength)) === "s256" ? 32 : 20 };
  }
}

function* refsIn({ bytes, headerLength, oidLength }: Table): Generator<[Uint8Array, Ref]> {
  const cursor = new Cursor(bytes, headerLength);
  // The first block's length counts the file's header too.
  for (let start = 0; cursor.byte() === REF_BLOCK; start = cursor.at) {
    const end = start + cursor.number(3);
    yield* recordsIn(cursor.take(end - cursor.at), (record, type) => readRef(record, type, oidLength));
    while (bytes[cursor.at] === 0) cursor.at++;
  }
}

/** Each key starts with a part of the one before it, and is overwritten by the next. */
export function* recordsIn<T>(
  block: Uint8Array,
  read: (record: Cursor, type: number) => T,
): Generator<[Uint8Array, T]> {
  const restarts = new Cursor(block, block.length - 2).number(2);
  const cursor = new Cursor(new Cursor(block).take(block.length - 2 - 3 * restarts));
  const key = new Uint8Array(block.length);
  while (!cursor.done) {
    const [kept, lengthAndType] = [cursor.offset(), cursor.offset()];
    const added = cursor.take(lengthAndType >> 3);
    key.set(added, kept);
    yield [key.subarray(0, kept + added.length), read(cursor, lengthAndType & 7)];
  }
}

function readRef(cursor: Cursor, type: number, oidLength: number): Ref {
  cursor.offset(); // When it was updated.
  switch (type) {
    case DELETED:
      return {};
    case OBJECT:
      return { oid: cursor.take(oidLength).toHex() };
    case PEELED_TAG:
      return { oid: cursor.take(2 * oidLength).subarray(0, oidLength).toHex() };
    case SYMBOLIC:
      return { target: readString(cursor) };
    default:
      throw new Error("Damaged reftable");
  }
}

export function readString(cursor: Cursor): string {
  return textOf(cursor.take(cursor.offset()));
}
