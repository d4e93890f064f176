/** Reads Git's objects: loose, packed, or borrowed from alternates. @module */

import { inflate } from "pako";
import { ifReadable, listDirectory } from "../../files.ts";
import { canonical } from "../paths.ts";
import type { Checkout } from "../repository.ts";
import { Cursor, EXECUTABLE, FILE, oidLengthOf, textOf } from "./binary.ts";
import { type GitObject, Pack } from "./pack.ts";
import { ruleLines } from "./rule_files.ts";

export interface TreeEntry {
  readonly name: string;
  readonly mode: number;
  readonly oid: string;
}

/** The content of a blob; absent if it is missing or damaged. */
export function readBlob(checkout: Checkout, oid: string): Uint8Array | undefined {
  using objects = new ObjectStore(checkout);
  return ifReadable(() => new Uint8Array(objects.read(oid, "blob")));
}

/** Its methods throw when an object is missing or damaged. */
export class ObjectStore {
  #packs?: Pack[];
  readonly #directories: Set<string>;
  readonly #oidLength: number;

  constructor(checkout: Checkout) {
    this.#oidLength = oidLengthOf(checkout);
    this.#directories = new Set([canonical("objects", checkout.commonDir)]);
    // A set visits what is added on the way, and each member once.
    for (const directory of this.#directories) {
      for (const line of ruleLines(`${directory}/info/alternates`)) this.#directories.add(canonical(line, directory));
    }
  }

  read(oid: string, type: string): Uint8Array {
    const object = this.#find(oid);
    if (object?.type !== type) throw new Error(`Cannot read the ${type} ${oid}`);
    return object.content;
  }

  treeOfCommit(oid: string): string {
    return textOf(new Cursor(this.read(oid, "commit"), "tree ".length).take(this.#oidLength * 2));
  }

  tree(oid: string): TreeEntry[] {
    const entries: TreeEntry[] = [];
    for (const cursor = new Cursor(this.read(oid, "tree")); !cursor.done;) {
      const stored = parseInt(cursor.textUntil(" "), 8);
      // Early versions of Git recorded group permissions.
      const mode = stored >> 12 === FILE >> 12 ? (stored & 0o100 ? EXECUTABLE : FILE) : stored;
      entries.push({ mode, name: cursor.textUntil("\0"), oid: cursor.take(this.#oidLength).toHex() });
    }
    return entries;
  }

  [Symbol.dispose](): void {
    for (const pack of this.#packs ?? []) pack.close();
  }

  #find(oid: string): GitObject | undefined {
    if (!/^[0-9a-f]+$/.test(oid)) return undefined;
    for (const pack of this.#packs ??= [...this.#directories].flatMap((directory) => this.#packsIn(directory))) {
      const object = ifReadable(() => pack.read(oid));
      if (object) return object;
    }
    for (const directory of this.#directories) {
      const object = ifReadable(() => this.#readLoose(`${directory}/${oid.slice(0, 2)}/${oid.slice(2)}`));
      if (object) return object;
    }
  }

  #packsIn(directory: string): Pack[] {
    return (ifReadable(() => listDirectory(`${directory}/pack`)) ?? [])
      .filter(({ name }) => name.endsWith(".idx"))
      .map(({ name }) => `${directory}/pack/${name.slice(0, -".idx".length)}`)
      .flatMap((stem) => ifReadable(() => new Pack(stem, this.#oidLength)) ?? []);
  }

  #readLoose(path: string): GitObject {
    const cursor = new Cursor(inflate(Deno.readFileSync(path)));
    return { type: cursor.textUntil(" "), content: cursor.take(Number(cursor.textUntil("\0"))) };
  }
}
