/** Reads refs from Git's reftable backend: a stack of sorted tables, of which the newest wins. @module */

import { readText } from "../../files.ts";
import { type Checkout, type Head, readHead } from "../repository.ts";
import { Cursor, textOf } from "./binary.ts";

const [DELETED, OBJECT, PEELED_TAG, SYMBOLIC] = [0, 1, 2, 3];
const REF_BLOCK = "r".charCodeAt(0);

/** Neither field is set for a deleted ref. */
interface Ref {
  readonly oid?: string;
  readonly target?: string;
}

/** HEAD, from whichever backend holds it. Throws if a table is damaged. */
export function readAnyHead(checkout: Checkout): Head {
  const head = readHead(checkout);
  if (head.branch || head.commit) return head;
  const { oid, target } = findRef(checkout.gitDir, "HEAD");
  if (!target) return { commit: oid };
  return { branch: target.replace(/^refs\/heads\//, ""), commit: findRef(checkout.commonDir, target).oid };
}

function findRef(gitDir: string, name: string): Ref {
  const tables = readText(`${gitDir}/reftable/tables.list`)?.split("\n").filter(Boolean) ?? [];
  for (const table of tables.reverse()) {
    for (const [found, ref] of refsIn(Deno.readFileSync(`${gitDir}/reftable/${table}`))) if (found === name) return ref;
  }
  return {};
}

function* refsIn(table: Uint8Array): Generator<[string, Ref]> {
  const namesItsHash = table[4] === 2;
  const cursor = new Cursor(table, 24);
  const oidLength = namesItsHash && textOf(cursor.take(4)) === "s256" ? 32 : 20;
  // The first block's length counts the file's header too.
  for (let start = 0; cursor.byte() === REF_BLOCK; start = cursor.at) {
    const end = start + cursor.number(3);
    if (end <= cursor.at) throw new Error("Damaged reftable");
    const restartsAt = end - 2 - 3 * new Cursor(table, end - 2).number(2);
    let name: number[] = [];
    while (cursor.at < restartsAt) {
      const [kept, lengthAndType] = [cursor.offset(), cursor.offset()];
      name = [...name.slice(0, kept), ...cursor.take(lengthAndType >> 3)];
      cursor.offset(); // When it was updated.
      yield [textOf(Uint8Array.from(name)), readValue(cursor, lengthAndType & 7, oidLength)];
    }
    cursor.at = end;
    while (table[cursor.at] === 0) cursor.at++;
  }
}

function readValue(cursor: Cursor, type: number, oidLength: number): Ref {
  switch (type) {
    case DELETED:
      return {};
    case OBJECT:
      return { oid: cursor.take(oidLength).toHex() };
    case PEELED_TAG:
      return { oid: cursor.take(2 * oidLength).subarray(0, oidLength).toHex() };
    case SYMBOLIC:
      return { target: textOf(cursor.take(cursor.offset())) };
    default:
      throw new Error("Damaged reftable");
  }
}
