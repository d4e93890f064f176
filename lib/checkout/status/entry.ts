/** One entry of Git's index, and what its recorded stat data can tell about a file. @module */

import { EXECUTABLE, FILE, SUBMODULE, SYMLINK, TREE, viewOf } from "./binary.ts";

export const HEADER_LENGTH = 12;
/** An entry is its stat data, an object id, two or four bytes of flags and a name. */
export const STAT_LENGTH = 40;
export const NAME_MASK = 0x0fff;
const [CTIME, MTIME, MTIME_NANOS, INODE, MODE, SIZE] = [0, 8, 12, 20, 24, 36];
const [ASSUME_UNCHANGED, EXTENDED, STAGE] = [0x8000, 0x4000, 0x3000];
const [SKIP_WORKTREE, INTENT_TO_ADD] = [0x4000, 0x2000];

/** The bytes that entries lie in, and the index file they came from. */
export interface EntrySource {
  readonly view: DataView;
  readonly oidLength: number;
  /** When the index was written, in milliseconds. */
  readonly writtenAt: number;
}

export function indexVersion(header: DataView): number {
  const version = header.getUint32(4);
  if (header.getUint32(0) !== 0x44495243 /* DIRC */ || version < 2 || version > 4) throw new Error("Not an index");
  return version;
}

/** Fields are read on demand: most entries of a large index are asked one question only. */
export class IndexEntry {
  /** Ends in `/` for a whole directory, which only a sparse index has. */
  path = "";
  /** Where another thread leaves its stat data, if one is asked to. */
  slot = -1;

  constructor(readonly source: EntrySource, readonly at: number) {}

  /** A file of a directory that a sparse index holds as one entry. */
  static sparse(path: string, mode: number, oid: string): IndexEntry {
    const bytes = Uint8Array.fromHex(`${"00".repeat(STAT_LENGTH)}${oid}00000000`);
    const view = viewOf(bytes);
    view.setUint32(MODE, mode);
    view.setUint16(bytes.length - 4, EXTENDED);
    view.setUint16(bytes.length - 2, SKIP_WORKTREE);
    return Object.assign(new IndexEntry({ view, oidLength: oid.length / 2, writtenAt: 0 }, 0), { path });
  }

  get mode(): number {
    return this.source.view.getUint32(this.at + MODE);
  }

  get hasKnownMode(): boolean {
    const { mode } = this;
    return mode === FILE || mode === EXECUTABLE || mode === SYMLINK || mode === SUBMODULE || mode === TREE;
  }

  get oid(): string {
    const { view, oidLength } = this.source;
    return new Uint8Array(view.buffer, view.byteOffset + this.at + STAT_LENGTH, oidLength).toHex();
  }

  /** When its content was written to the file, in milliseconds; 0 if it never was. */
  get modified(): number {
    const { source: { view }, at } = this;
    return view.getUint32(at + MTIME) * 1000 + Math.floor(view.getUint32(at + MTIME_NANOS) / 1e6);
  }

  get flags(): number {
    return this.source.view.getUint16(this.at + STAT_LENGTH + this.source.oidLength);
  }

  get nameAt(): number {
    return this.at + STAT_LENGTH + this.source.oidLength + (this.flags & EXTENDED ? 4 : 2);
  }

  /** Where the next entry starts before version 4, given the place of the NUL that ends this one's name. */
  paddedEnd(nameEnd: number): number {
    return this.at + ((nameEnd - this.at + 8) & ~7);
  }

  get conflicted(): boolean {
    return (this.flags & STAGE) !== 0;
  }

  get assumedUnchanged(): boolean {
    return (this.flags & ASSUME_UNCHANGED) !== 0;
  }

  get skipsWorktree(): boolean {
    return this.hasExtended(SKIP_WORKTREE);
  }

  get intentToAdd(): boolean {
    return this.hasExtended(INTENT_TO_ADD);
  }

  private hasExtended(flag: number): boolean {
    return (this.flags & EXTENDED) !== 0 && (this.source.view.getUint16(this.nameAt - 2) & flag) !== 0;
  }

  /** Whether a file differs from this entry; undefined when only its content or Git's settings can tell. */
  differsByStat(stat: Stat, writtenAt: number = this.source.writtenAt): boolean | undefined {
    if (this.conflicted || this.intentToAdd) return true;
    if (stat.mode !== this.mode) return undefined;
    const { source: { view }, at } = this;
    const size = view.getUint32(at + SIZE);
    // Git zeroes the size of an entry whose stat data it distrusts.
    if (size !== stat.size >>> 0) return size === 0 ? undefined : true;

    // Some writers keep whole seconds only.
    const nanos = view.getUint32(at + MTIME_NANOS);
    const earliest = this.modified;
    const latest = nanos ? earliest : earliest + 999;
    // A file as new as the index may have been written again within the same tick of the clock.
    if (stat.modified < earliest || stat.modified > latest || latest >= writtenAt) return undefined;

    // Without an inode, as on Windows, the recorded ctime is not one either.
    const inode = view.getUint32(at + INODE);
    const replaced = inode !== 0 &&
      (inode !== stat.inode >>> 0 || view.getUint32(at + CTIME) !== Math.floor(stat.changed / 1000));
    return replaced || (size === 0 && !EMPTY_BLOB.test(this.oid)) ? undefined : false;
  }
}

const EMPTY_BLOB = /^(?:e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda118543)/;

/** What Git compares of an lstat. Times are in milliseconds. */
export interface Stat {
  /** As Git would record it; 0 for a pipe, a socket or a device. */
  readonly mode: number;
  readonly size: number;
  readonly modified: number;
  readonly changed: number;
  readonly inode: number;
}

/** Its text also runs in other threads, so it can name nothing outside itself. */
export function statOf(info: Deno.FileInfo): Stat {
  const fileMode = info.mode! & 0o100 ? 0o100755 : 0o100644;
  return {
    mode: info.isFile ? fileMode : info.isSymlink ? 0o120000 : info.isDirectory ? 0o040000 : 0,
    size: info.size,
    modified: info.mtime?.getTime() ?? 0,
    changed: info.ctime?.getTime() ?? 0,
    inode: info.ino ?? 0,
  };
}
