/** When a file changed. Deno gives `ctime` in whole seconds, and the other times in milliseconds. @module */

import { SECOND } from "../duration.ts";

/** Differs after any write, and is empty for a file that is not there. */
export function stampOf(info: Deno.FileInfo | undefined): string {
  return info ? `${info.ctime?.getTime()} ${info.mtime?.getTime()} ${info.size} ${info.ino} ${info.mode}` : "";
}

/** When it was last written, moved or given another mode. Unlike `mtime`, this cannot be set by a program. */
export function changeTimeOf({ ctime, mtime, birthtime }: Deno.FileInfo): number {
  const modified = Math.max(mtime?.getTime() ?? 0, birthtime?.getTime() ?? 0);
  const changed = ctime?.getTime() ?? modified;
  return modified >= changed && modified < changed + SECOND ? modified : changed;
}

/** When its content came to be. An archive or `cp -p` sets an old `mtime`, but on a new file. */
export function contentTimeOf({ mtime, birthtime }: Deno.FileInfo): number {
  return Math.max(mtime?.getTime() ?? 0, birthtime?.getTime() ?? Infinity);
}
