/** Reads a file or a symlink as Git would store it. @module */

import { ifPresent } from "../files.ts";
import { SYMLINK } from "./status/binary.ts";

export interface Snapshot {
  readonly bytes: Uint8Array;
  /** The type and permission bits. */
  readonly mode: number;
}

const FILE_MODE = 0o100000;
/** After this many blobs, loading node:crypto costs less than going on with crypto.subtle. */
const MANY_BLOBS = 200;

let hashed = 0;
let nodeCrypto: typeof import("node:crypto") | undefined;

/** Absent for anything else, and for a file that vanished or is closed to us. */
export function readSnapshot(path: string, info: Deno.FileInfo): Snapshot | undefined {
  try {
    return ifPresent(() => {
      if (info.isSymlink) return { bytes: new TextEncoder().encode(Deno.readLinkSync(path)), mode: SYMLINK };
      if (info.isFile) return { bytes: Deno.readFileSync(path), mode: FILE_MODE | ((info.mode ?? 0o644) & 0o7777) };
    });
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}

/** The id that Git gives a blob. `like` is any id from the repository, which tells its hash function. */
export async function blobId(content: Uint8Array, like = ""): Promise<string> {
  const [header, sha] = [`blob ${content.length}\0`, like.length === 64 ? 256 : 1];
  if (++hashed > MANY_BLOBS) {
    nodeCrypto ??= await import("node:crypto");
    return nodeCrypto.createHash(`sha${sha}`).update(header).update(content).digest("hex");
  }
  const object = new Uint8Array(header.length + content.length);
  new TextEncoder().encodeInto(header, object);
  object.set(content, header.length);
  return new Uint8Array(await crypto.subtle.digest(`SHA-${sha}`, object)).toHex();
}
