/** Reads and writes commits of the lock branch, with a fixed number of Git processes and no index. @module */

import { branchError } from "./errors.ts";
import type { Git } from "./git.ts";
import { idOfFile } from "./ids.ts";
import { parseRecord, wholeNumber } from "./record.ts";
import type { TaskRecord } from "./types.ts";

/** Holds the last token granted. A count of commits would not do: shallow clones cannot see them all. */
export const COUNTER_FILE = "fencing_token";
const LARGEST_FILE = 64 * 1024;

export interface Snapshot {
  /** Absent while the branch does not exist. */
  readonly tip?: string;
  readonly locks: readonly TaskRecord[];
  readonly counter?: string;
}

/** One commit. A file whose content is `null` is removed. */
export interface Change {
  readonly message: string;
  readonly files: Readonly<Record<string, string | null>>;
}

export async function readSnapshot(git: Git, tip: string | undefined): Promise<Snapshot> {
  if (!tip) return { locks: [] };
  const listing = await git.run(["ls-tree", "-z", "--long", "--full-tree", tip]);
  const entries = listing.stdout.split("\0").flatMap((line) => {
    const [, object, size, file = ""] = /^\d+ \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
    return file === COUNTER_FILE || idOfFile(file) ? { object, size: Number(size), file } : [];
  });
  const readable = entries.filter(({ size }) => size <= LARGEST_FILE);
  const { bytes } = await git.run(["cat-file", "--batch"], readable.map(({ object }) => `${object}\n`).join(""));

  const decoder = new TextDecoder();
  const texts = new Map(entries.map(({ file }) => [file, ""]));
  let offset = 0;
  for (const { file, size } of readable) {
    const start = bytes.indexOf("\n".charCodeAt(0), offset) + 1;
    texts.set(file, decoder.decode(bytes.subarray(start, start + size)));
    offset = start + size + 1;
  }
  const locks = [...texts].flatMap(([file, text]) => {
    const id = idOfFile(file);
    return id ? parseRecord(id, file, text) : [];
  });
  return { tip, locks, counter: texts.get(COUNTER_FILE) };
}

export function nextToken({ counter = "0", locks }: Snapshot): number {
  const last = wholeNumber(counter.trim());
  if (last === undefined) {
    throw branchError("unreadable", `The file ${COUNTER_FILE} on the lock branch must hold the last token, a number`);
  }
  return locks.reduce((highest, { token }) => Math.max(highest, token ?? 0), last) + 1;
}

/** Writes a commit on top of `parent` and moves no ref. `author` is `Name <email>`. */
export async function writeCommit(
  git: Git,
  parent: string | undefined,
  change: Change,
  author: string,
): Promise<string> {
  const data = (text: string) => `data ${new TextEncoder().encode(text).length}\n${text}`;
  const path = (file: string) => `"${file.replace(/["\\]/g, "\\$&")}"`;
  const scratch = "refs/project-lock/unwritten";
  const stream = [
    `commit ${scratch}`,
    "mark :1",
    `committer ${author} ${Math.floor(Date.now() / 1000)} +0000`,
    // Two rivals must never make the same commit, or both would find theirs on the branch.
    data(`${change.message}\n\nAttempt: ${crypto.randomUUID()}\n`),
    ...(parent ? [`from ${parent}`] : []),
    ...Object.entries(change.files).map(([file, text]) =>
      text === null ? `D ${path(file)}` : `M 100644 inline ${path(file)}\n${data(text)}`
    ),
    "",
    "get-mark :1",
    `reset ${scratch}`,
    "done\n",
  ];
  return (await git.run(["fast-import", "--quiet", "--done"], stream.join("\n"))).stdout.trim();
}
