/**
 * Uncommitted content, saved before something overwrote or discarded it.
 *
 * Invariant: an entry and its content are there whole or not at all. They are rows, since a hook that has dropped its
 * permissions can write nothing else, and have a file of their own, so that saving never holds up a lease.
 *
 * @module
 */

import { DAY, SECOND } from "../duration.ts";
import { Database, type Layout } from "./database.ts";
import type { Actor } from "./sessions.ts";
import { stateDirectory } from "./state_directory.ts";
import { rangeBelow } from "./store.ts";

/** One saved version of a file. */
export interface RescueEntry {
  /** Names it to `restore`. */
  readonly id: number;
  /** When it was last about to be lost, in epoch milliseconds. Entries saved by one call share it. */
  readonly at: number;
  /** The file's absolute path. */
  readonly path: string;
  /** Where the content was: in the `file`, in the `index` or in a `stash` entry. */
  readonly source: "file" | "index" | "stash";
  /** The type and permission bits. */
  readonly mode: number;
  /** In bytes. */
  readonly size: number;
  /** The id that Git gives the content. */
  readonly content: string;
  /** The tool or command that was about to run. */
  readonly cause: string;
  /** The session that ran it. */
  readonly session: string | null;
}

export type Rescued = Omit<RescueEntry, "id" | "size"> & {
  readonly bytes: Uint8Array;
  readonly authors?: readonly Actor[];
};

const RESCUE: Layout = {
  file: "rescue.sqlite3",
  migrations: [
    `
CREATE TABLE contents (content UNIQUE, bytes);
CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, at, path, source, mode, size, content, cause, session,
  UNIQUE (content, path, mode));
CREATE INDEX entries_by_age ON entries (at)`,
    "ALTER TABLE entries ADD COLUMN authors",
  ],
};

export const LARGEST_FILE = 16 << 20;
export const LARGEST_IGNORED_FILE = 1 << 20;
const LARGEST_TOTAL = 1 << 30;
const LONGEST_KEPT = 30 * DAY;
const LONGEST_CAUSE = 200;

export function openRescue(directory: string = stateDirectory(), patience: number = 30 * SECOND): Database {
  return Database.open(directory, RESCUE, patience);
}

export function saveRescued(rescue: Database, files: readonly Rescued[], largestTotal: number = LARGEST_TOTAL): void {
  if (!rescue.writable) throw new Error(rescue.readOnlyBecause);
  rescue.transaction(() => {
    for (const { at, path, source, mode, content, cause, session, bytes, authors = [] } of files) {
      const occasion = [at, source, cause.slice(0, LONGEST_CAUSE), session, JSON.stringify(authors)];
      // An empty array would be bound as NULL.
      rescue.run("INSERT OR IGNORE INTO contents VALUES (?, ifnull(?, x''))", content, bytes);
      const again = rescue.run(
        "UPDATE entries SET at = ?, source = ?, cause = ?, session = ?, authors = ? WHERE content = ? AND path = ? AND mode = ?",
        ...[...occasion, content, path, mode],
      );
      if (again.changes) continue;
      rescue.run(
        `INSERT INTO entries (at, source, cause, session, authors, content, path, mode, size)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[...occasion, content, path, mode, bytes.length],
      );
    }
    evict(rescue, files[0]?.at ?? Date.now(), largestTotal);
  });
}

/** Drops what is too old, then the oldest until the rest fits. What was saved `now` stays. */
function evict(rescue: Database, now: number, largestTotal: number): void {
  const pragma = (name: string) => rescue.get<Record<string, number>>(`PRAGMA ${name}`)![name];
  const isFull = () => (pragma("page_count") - pragma("freelist_count")) * pragma("page_size") > largestTotal;
  while (true) {
    const oldest = rescue.get<RescueEntry>("SELECT id, at, content FROM entries ORDER BY at LIMIT 1");
    if (!oldest || oldest.at === now || (oldest.at > now - LONGEST_KEPT && !isFull())) return;
    rescue.run("DELETE FROM entries WHERE id = ?", oldest.id);
    rescue.run(
      "DELETE FROM contents WHERE content = ?1 AND NOT EXISTS (SELECT 1 FROM entries WHERE content = ?1)",
      oldest.content,
    );
  }
}

/** The entries for a file or for all below a directory, newest first. */
export function entriesWithin(rescue: Database, path: string | undefined, limit = -1): RescueEntry[] {
  return plain(rescue.all(
    "SELECT * FROM entries WHERE ?1 IS NULL OR path = ?1 OR (path > ?2 AND path < ?3) ORDER BY at DESC, id DESC LIMIT ?4",
    ...[path ?? null, ...rangeBelow(path ?? ""), limit],
  ));
}

export function entryById(rescue: Database, id: number): RescueEntry | undefined {
  return plain(rescue.all("SELECT * FROM entries WHERE id = ?", id))[0];
}

/** All that the same call saved, in the order it was saved. */
export function entriesBeside(rescue: Database, { at, session }: RescueEntry): RescueEntry[] {
  return plain(rescue.all("SELECT * FROM entries WHERE at = ? AND session IS ? ORDER BY id", at, session));
}

export function bytesOf(rescue: Database, { content }: RescueEntry): Uint8Array | undefined {
  return rescue.get<{ bytes: Uint8Array }>("SELECT bytes FROM contents WHERE content = ?", content)?.bytes;
}

/** Whose work an entry is. Empty if that is not known. */
export function authorsOfEntry(rescue: Database, { id }: RescueEntry): Actor[] {
  return JSON.parse(rescue.get<{ authors: string }>("SELECT authors FROM entries WHERE id = ?", id)?.authors ?? "[]");
}

function plain(rows: (RescueEntry & { authors?: string })[]): RescueEntry[] {
  return rows.map(({ authors: _, ...entry }) => entry);
}
