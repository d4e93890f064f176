/** What Git's binary files have in common. @module */

import { readText } from "../../files.ts";
import type { Checkout } from "../repository.ts";

export const TREE = 0o040000;
export const FILE = 0o100644;
export const EXECUTABLE = 0o100755;
export const SYMLINK = 0o120000;
export const SUBMODULE = 0o160000;

/** The bytes in an object id. Git takes the format from this one file, so the hook need not load the rest. */
export function oidLengthOf({ commonDir }: Checkout): number {
  return /^[^#;\n]*\bobjectformat\s*=\s*"?sha256/im.test(readText(`${commonDir}/config`) ?? "") ? 32 : 20;
}

/** Up to `length` bytes; fewer at the end of the file. */
export function readAt(file: Deno.FsFile, position: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  file.seekSync(position, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < length) {
    const count = file.readSync(bytes.subarray(filled));
    if (!count) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Orders names as Git does. */
export function compareBytes(left: Uint8Array, right: Uint8Array): number {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared; at++) if (left[at] !== right[at]) return left[at] - right[at];
  return left.length - right.length;
}

/** UTF-8 text. A byte order mark is kept, since it can be part of a file's name. */
export function textOf(bytes: Uint8Array): string {
  return (decoder ??= new TextDecoder("utf-8", { ignoreBOM: true })).decode(bytes);
}
let decoder: TextDecoder | undefined;

/** Reads forward through a buffer. Every method throws at its end, so no damage can make a loop endless. */
export class Cursor {
  constructor(readonly bytes: Uint8Array, public at = 0) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    if (this.done) throw new RangeError("Truncated data");
    return this.bytes[this.at++];
  }

  take(length: number): Uint8Array {
    if (length < 0 || this.at + length > this.bytes.length) throw new RangeError("Truncated data");
    return this.bytes.subarray(this.at, this.at += length);
  }

  /** A big-endian number of `length` bytes. */
  number(length: number): number {
    return this.take(length).reduce((value, byte) => value * 256 + byte, 0);
  }

  /** The text before the next `terminator`, which is passed too. */
  textUntil(terminator: string): string {
    const text = textOf(this.take(this.bytes.indexOf(terminator.charCodeAt(0), this.at) - this.at));
    this.at++;
    return text;
  }

  /** A number in seven-bit groups, high group first, as Git writes offsets. */
  offset(): number {
    for (let value = 0;; value++) {
      const byte = this.byte();
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
  }

  /** A number in seven-bit groups, low group first, as Git writes sizes. */
  size(): number {
    for (let value = 0, scale = 1;; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
}
