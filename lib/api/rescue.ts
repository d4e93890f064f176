/** Bringing back content that the hook saved. @module */

import { canonicalEntry, parentOf } from "../checkout/paths.ts";
import { findCheckout } from "../checkout/repository.ts";
import { blobId, readSnapshot } from "../checkout/snapshot.ts";
import { SYMLINK } from "../checkout/status/binary.ts";
import { ProjectLockError } from "../errors.ts";
import { lstat, publish } from "../files.ts";
import { type Caller, currentCaller } from "../holds/caller.ts";
import type { Database } from "../holds/database.ts";
import { obstacleIn } from "../holds/holder.ts";
import { excludeFromGit } from "../holds/lock_files.ts";
import { writeLog } from "../holds/log.ts";
import {
  authorsOfEntry,
  bytesOf,
  entriesBeside,
  entriesWithin,
  entryById,
  LARGEST_FILE,
  openRescue,
  type Rescued,
  type RescueEntry,
  saveRescued,
} from "../holds/rescue.ts";
import { withStore } from "../holds/store.ts";
import { distinctBy } from "../lists.ts";
import { quoted } from "../text.ts";
import { requireCount, usage } from "../usage.ts";
import { credit } from "./changes.ts";
import { currentHolds } from "./status.ts";

/** It lies beside the file, so that one rename can publish it. A killed restore leaves it, hidden from Git. */
const DRAFT = ".project-lock-restore";

/** Options of {@link restore}. */
export interface RestoreOptions {
  /** Writes the one file here, not where it was. */
  readonly to?: string;
  /** Also restores all else that the same call was about to lose. */
  readonly all?: boolean;
}

/** What is saved of a file, of all below a directory, or of everything. Newest first. */
export function rescued(path?: string, limit?: number): RescueEntry[] {
  requireCount(limit, "limit");
  using rescue = openRescue();
  return entriesWithin(rescue, path === undefined ? undefined : canonicalEntry(path), limit);
}

/** The saved bytes. `which` is an entry's id, or a path, for its newest entry that differs from the file. */
export async function readRescued(which: number | string): Promise<{ entry: RescueEntry; bytes: Uint8Array }> {
  using rescue = openRescue();
  const entry = await find(rescue, which);
  return { entry, bytes: contentOf(rescue, entry) };
}

/** Puts saved content back, byte for byte and with its mode, after saving what it replaces. Returns what it wrote. */
export async function restore(
  which: readonly (number | string)[],
  { to, all }: RestoreOptions = {},
): Promise<RescueEntry[]> {
  using rescue = openRescue();
  const named = await Promise.all(which.map((item) => find(rescue, item)));
  // Where both were saved, the file's content is later than the index's.
  const beside = all ? named.flatMap((entry) => entriesBeside(rescue, entry)) : [];
  const ranked = [...beside.toSorted((a, b) => +(b.source === "index") - +(a.source === "index")), ...named];
  const entries = distinctBy(ranked, ({ path }) => path);
  if (to !== undefined && entries.length !== 1) throw usage("--to takes one file");
  const writes = entries.map((entry) => ({ ...entry, path: to === undefined ? entry.path : canonicalEntry(to) }));

  const caller = currentCaller();
  const session = caller.session ?? null;
  const roots = writes.map(({ path }) => findCheckout(parentOf(path))?.root);
  for (const root of new Set(roots)) if (root) requireAccess(root, caller);
  const contents = writes.map((entry) => contentOf(rescue, entry));
  const authors = writes.map((entry) => authorsOfEntry(rescue, entry));
  const occasion = { at: Date.now(), cause: "project-lock rescue restore", session, source: "file" } as const;
  const replaced = await Promise.all(writes.map(({ path }) => present(path)));
  saveRescued(rescue, replaced.flatMap((file) => file ? { ...file, ...occasion } : []));
  for (const [position, { id, path, mode }] of writes.entries()) {
    const root = roots[position];
    withStore((store) => writeLog(store, "restore", root ?? null, session, `${id} to ${path}`));
    if (root) excludeFromGit(root, DRAFT);
    write(path, contents[position], mode);
    // What the person takes back is theirs from now on, whoever wrote it.
    if (root && session && authors[position].length) await credit(path, authors[position]);
  }
  return writes;
}

async function find(rescue: Database, which: number | string): Promise<RescueEntry> {
  if (typeof which === "number") {
    const entry = entryById(rescue, which);
    if (entry) return entry;
    throw usage(`No entry has the id ${which}. See: project-lock rescue list`);
  }
  const path = canonicalEntry(which);
  const within = entriesWithin(rescue, path);
  const entries = within.filter((entry) => entry.path === path);
  if (!within.length) throw usage(`Nothing is saved of the file ${quoted(path)}`);
  if (!entries.length) {
    const { id } = within[0];
    throw usage(`${quoted(path)} is a directory. For all that one call lost: project-lock rescue restore ${id} --all`);
  }
  const now = await present(path);
  const others = entries.filter(({ content, mode }) => content !== now?.content || mode !== now.mode);
  return others.find(({ at, source }) => at === others[0].at && source !== "index") ?? others[0] ?? entries[0];
}

function contentOf(rescue: Database, entry: RescueEntry): Uint8Array {
  const bytes = bytesOf(rescue, entry);
  if (bytes) return bytes;
  throw new ProjectLockError("store", `The content of entry ${entry.id} is no longer kept`);
}

async function present(path: string): Promise<Pick<Rescued, "path" | "bytes" | "mode" | "content"> | undefined> {
  const info = lstat(path);
  if (!info) return undefined;
  const snapshot = info.size <= LARGEST_FILE && readSnapshot(path, info);
  if (snapshot) return { path, ...snapshot, content: await blobId(snapshot.bytes) };
  const cause = info.isDirectory ? "a directory" : "too large or unreadable, and so cannot be saved first";
  throw new ProjectLockError(
    "failed",
    `Cannot replace ${quoted(path)}: it is ${cause}. Move it away, or name another file with --to`,
  );
}

/** An agent may not restore into a checkout that someone else holds. A person may always have their work back. */
function requireAccess(root: string, caller: Caller): void {
  if (caller.session && withStore((store) => obstacleIn(currentHolds(store, root, caller)))) {
    throw new ProjectLockError("held", `${quoted(root)} is in use by someone else. Wait for it, or use --to`);
  }
}

function write(path: string, bytes: Uint8Array, mode: number): void {
  const draft = `${parentOf(path)}/${DRAFT}`;
  Deno.mkdirSync(parentOf(path), { recursive: true });
  if (lstat(draft)) Deno.removeSync(draft);
  if (mode !== SYMLINK) return publish(path, bytes, mode & 0o7777, draft);
  Deno.symlinkSync(new TextDecoder().decode(bytes), draft);
  Deno.renameSync(draft, path);
}
