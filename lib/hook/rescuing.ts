/** Saves what a call is about to overwrite or discard. @module */

import { childOf } from "../checkout/paths.ts";
import { blobId, readSnapshot, type Snapshot } from "../checkout/snapshot.ts";
import { stampOf } from "../checkout/times.ts";
import { lstat } from "../files.ts";
import type { Database } from "../holds/database.ts";
import { LARGEST_FILE, LARGEST_IGNORED_FILE, type Rescued, saveRescued } from "../holds/rescue.ts";
import type { Finding } from "../policy/verdict.ts";
import { counted, quoted } from "../text.ts";
import type { Endangered } from "./forecast.ts";

/** What one call can save well within the time that clients give a hook. */
const MOST_BYTES = 256 << 20;
const MOST_FILES = 20_000;

/** Returns a note on whatever could not be saved. */
export async function rescue(
  open: () => Database,
  endangered: readonly Endangered[],
  occasion: Pick<Rescued, "at" | "cause" | "session">,
): Promise<Finding[]> {
  const files: Rescued[] = [];
  const unsaved: string[] = [];
  let room = MOST_BYTES;
  // Where room runs out, the caller's own output is what is best spared.
  const isOwn = ({ authors }: Endangered) => !!authors?.every(({ session }) => session === occasion.session);
  const rank = (file: Endangered) => file.ignored ? 3 : file.inTransit ? 2 : Number(isOwn(file));
  for (const file of endangered.toSorted((a, b) => rank(a) - rank(b))) {
    const { checkout, path: name, stored, ignored, known, authors } = file;
    const path = childOf(checkout.root, name);
    const info = stored ? undefined : lstat(path);
    if (!stored && !info?.isFile && !info?.isSymlink) continue;
    const limit = files.length < MOST_FILES ? Math.min(room, ignored ? LARGEST_IGNORED_FILE : LARGEST_FILE) : -1;
    const snapshot = info ? info.size <= limit && readSnapshot(path, info) : await readStored(checkout, stored!);
    if (snapshot && snapshot.bytes.length <= limit) {
      room -= snapshot.bytes.length;
      files.push({
        ...occasion,
        ...snapshot,
        path,
        authors,
        source: stored?.source ?? "file",
        content: known && known.stamp === stampOf(lstat(path)) ? known.content : await blobId(snapshot.bytes),
      });
    } else if (!ignored && !file.inTransit) unsaved.push(path);
  }
  if (files.length) saveRescued(open(), files);
  if (!unsaved.length) return [];
  return [{
    weight: "note",
    root: endangered[0].checkout.root,
    key: `unsaved ${unsaved[0]} ${unsaved.length} ${endangered.length > 1 ? occasion.at : ""}`,
    summary: `${counted(unsaved.length, "file")} could not be saved for rescue: too large, or unreadable. ` +
      `The limits are ${LARGEST_FILE >> 20} MB a file, and ${MOST_BYTES >> 20} MB or ${MOST_FILES} files a call.`,
    details: unsaved.slice(0, 10).map((path) => `- ${quoted(path)}`),
  }];
}

async function readStored(
  checkout: Endangered["checkout"],
  { oid, mode }: NonNullable<Endangered["stored"]>,
): Promise<Snapshot | undefined> {
  const bytes = (await import("../checkout/deep.ts")).readBlob(checkout, oid);
  return bytes && { bytes, mode };
}
