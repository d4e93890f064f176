/** The versions that have been seen of each changed file in a checkout. @module */

import type { Actor } from "./sessions.ts";
import type { Store } from "./store.ts";

export interface Version {
  readonly serial: number;
  /** A blob id; {@link ABSENT}; or null if it was not read. */
  readonly content: string | null;
  readonly authors: readonly Actor[];
  readonly stamp: string;
  readonly changedAt: number;
  /** The commit that was checked out when it was seen. */
  readonly head: string | null;
}

export const ABSENT = "";

/** Writes only at `save`, so that a hook call commits once and `explain` never. */
export class Histories {
  readonly #unsaved = new Map<string, readonly Version[]>();
  #known?: Set<string>;

  constructor(readonly store: Store, readonly root: string) {}

  of(path: string): readonly Version[] {
    return this.#unsaved.get(path) ?? this.store.all<Omit<Version, "authors"> & { authors: string }>(
      `SELECT serial, content, authors, stamp, changed_at AS changedAt, head FROM edits
       WHERE root = ? AND path = ? ORDER BY serial`,
      ...[this.root, path],
    ).map((row) => ({ ...row, authors: JSON.parse(row.authors) }));
  }

  set(path: string, history: readonly Version[]): void {
    this.#unsaved.set(path, history);
  }

  /** For asking of many files. */
  has(path: string): boolean {
    return this.#unsaved.has(path) || (this.#known ??= new Set(this.knownPaths())).has(path);
  }

  isUnsaved(path: string): boolean {
    return this.#unsaved.has(path);
  }

  knownPaths(): string[] {
    return this.store.all<{ path: string }>("SELECT DISTINCT path FROM edits WHERE root = ?", this.root)
      .map(({ path }) => path);
  }

  /** Forgets every file that a scan of the whole tree, begun at `since`, did not find changed. */
  forgetAllBut(changed: readonly string[], since: number): void {
    this.store.run(
      "DELETE FROM edits WHERE root = ? AND changed_at < ? AND path NOT IN (SELECT value FROM json_each(?))",
      ...[this.root, since, JSON.stringify(changed)],
    );
  }

  save(): void {
    for (const [path, history] of this.#unsaved) {
      this.store.run("DELETE FROM edits WHERE root = ? AND path = ?", this.root, path);
      for (const { serial, content, authors, stamp, changedAt, head } of history) {
        this.store.run(
          "INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          ...[this.root, path, serial, content, JSON.stringify(authors), stamp, changedAt, head],
        );
      }
    }
    this.#unsaved.clear();
    this.#known = undefined;
  }
}

/** The versions after the last that had `content`, or all. */
export function since(history: readonly Version[], content: string | undefined): readonly Version[] {
  return history.slice(history.findLastIndex((version) => version.content === content) + 1);
}

/** A run of steps by the same authors is kept as one, unless Git may have recorded a content along the way. */
export function extended(history: readonly Version[], next: Version, indexed: string): Version[] {
  const last = history.at(-1);
  const continues = last?.head === next.head && last.content !== indexed &&
    JSON.stringify(next.authors) === JSON.stringify(last.authors);
  return [...continues ? history.slice(0, -1) : history, next];
}
