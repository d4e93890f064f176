/** Looks objects up in a pack file and rebuilds deltas, reading only the parts it needs. @module */

import { inflate } from "pako";
import { Cursor, readAt, viewOf } from "./binary.ts";

const FANOUT_AT = 8;
const NAMES_AT = FANOUT_AT + 256 * 4;
const [OFFSET_DELTA, NAMED_DELTA] = [6, 7];
const TYPES = [undefined, "commit", "tree", "blob", "tag"];
/** Git writes no longer chain of deltas. */
const MOST_DELTAS = 4095;
const CHUNK_BYTES = 64 * 1024;
const CACHE_BYTES = 32 * 1024 * 1024;

export interface GitObject {
  readonly type: string;
  readonly content: Uint8Array;
}

export class Pack {
  readonly #index: Deno.FsFile;
  readonly #fanout: DataView;
  #data?: Deno.FsFile;
  /** Neighbouring trees are deltas of each other, so the same bases come up again and again. */
  readonly #cache = new Map<number, GitObject>();
  #cached = 0;

  /** `stem` is the path without `.idx` or `.pack`. */
  constructor(readonly stem: string, readonly oidLength: number) {
    this.#index = Deno.openSync(`${stem}.idx`);
    this.#fanout = viewOf(readAt(this.#index, FANOUT_AT, NAMES_AT - FANOUT_AT));
  }

  read(oid: string): GitObject | undefined {
    const offset = this.#offsetOf(oid);
    return offset === undefined ? undefined : this.#objectAt(offset, 0);
  }

  close(): void {
    this.#index.close();
    this.#data?.close();
  }

  #offsetOf(oid: string): number | undefined {
    const first = parseInt(oid.slice(0, 2), 16);
    let [low, high] = [first ? this.#fanout.getUint32(first * 4 - 4) : 0, this.#fanout.getUint32(first * 4)];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const name = readAt(this.#index, NAMES_AT + middle * this.oidLength, this.oidLength).toHex();
      if (name === oid) return this.#offsetAt(middle);
      if (name < oid) low = middle + 1;
      else high = middle;
    }
  }

  /** After the names come their checksums, their offsets, and the offsets too large for 31 bits. */
  #offsetAt(position: number): number {
    const count = this.#fanout.getUint32(255 * 4);
    const offsetsAt = NAMES_AT + count * (this.oidLength + 4);
    const numberAt = (at: number, length: number) => new Cursor(readAt(this.#index, at, length)).number(length);
    const offset = numberAt(offsetsAt + position * 4, 4);
    return offset < 2 ** 31 ? offset : numberAt(offsetsAt + count * 4 + (offset - 2 ** 31) * 8, 8);
  }

  #objectAt(offset: number | undefined, depth: number): GitObject {
    if (offset === undefined || depth > MOST_DELTAS) throw new Error("A delta has no base");
    return this.#cache.get(offset) ?? this.#remember(offset, this.#unpack(offset, depth));
  }

  #unpack(offset: number, depth: number): GitObject {
    const data = this.#data ??= Deno.openSync(`${this.stem}.pack`);
    const header = new Cursor(readAt(data, offset, 64));
    const first = header.byte();
    const kind = (first >> 4) & 7;
    const size = (first & 15) + (first & 128 ? header.size() * 16 : 0);
    const base = kind === OFFSET_DELTA
      ? this.#objectAt(offset - header.offset(), depth + 1)
      : kind === NAMED_DELTA
      ? this.#objectAt(this.#offsetOf(header.take(this.oidLength).toHex()), depth + 1)
      : undefined;
    // The compressed length is not recorded; deflate needs at most nine bits for a byte.
    const compressed = readAt(data, offset + header.at, Math.ceil(size * 1.15) + 128);
    const content = inflate(compressed, { chunkSize: Math.min(size + 1, CHUNK_BYTES) });
    const type = base?.type ?? TYPES[kind];
    if (!type || content.length !== size) throw new Error("Damaged pack entry");
    return { type, content: base ? applyDelta(base.content, new Cursor(content)) : content };
  }

  #remember(offset: number, object: GitObject): GitObject {
    this.#cached += object.content.buffer.byteLength;
    if (this.#cached > CACHE_BYTES) {
      this.#cache.clear();
      this.#cached = 0;
    }
    this.#cache.set(offset, object);
    return object;
  }
}

function applyDelta(base: Uint8Array, delta: Cursor): Uint8Array {
  if (delta.size() !== base.length) throw new Error("A delta does not fit its base");
  const result = new Uint8Array(delta.size());
  // The bits of `present` say which bytes of the number follow, low byte first.
  const operand = (present: number) => {
    let value = 0;
    for (let scale = 1; present; present >>= 1, scale *= 256) if (present & 1) value += delta.byte() * scale;
    return value;
  };
  let filled = 0;
  while (!delta.done) {
    const command = delta.byte();
    const piece = command & 128
      ? new Cursor(base, operand(command & 15)).take(operand((command >> 4) & 7) || 0x10000)
      : delta.take(command);
    result.set(piece, filled);
    filled += piece.length;
  }
  if (filled !== result.length) throw new Error("Truncated delta");
  return result;
}
