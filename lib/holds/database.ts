/**
 * One SQLite file in the state directory.
 *
 * Invariants: a transaction is whole or absent wherever its process is killed; a corrupt file is set aside, never
 * deleted; a file from a newer release is never touched. Files use a rollback journal, which a client's sandbox can
 * read without write access. A write-ahead log would need it.
 *
 * @module
 */

import { DatabaseSync, type StatementSync } from "node:sqlite";
import { parentOf } from "../checkout/paths.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { ifPresent, lstat } from "../files.ts";
import { addWarning } from "../warnings.ts";

type Value = string | number | Uint8Array | null;

export interface Layout {
  readonly file: string;
  /** The SQL that makes each format version from the one before. Released steps never change. */
  readonly migrations: readonly string[];
}

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** Stands in `user_version` when a process found corruption but may no longer rename files. */
const CONDEMNED = -1;

/** The file was corrupt and is out of the way, so a second try starts afresh. */
export class CorruptDatabase extends ProjectLockError {}

export class Database implements Disposable {
  /** Why nothing can be recorded. While this is set, `run` does nothing. */
  readOnlyBecause?: string;
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #inode?: number | null;
  #inTransaction = false;

  private constructor(readonly path: string, patience: number, readOnlyBecause?: string) {
    const inMemory = readOnlyBecause !== undefined && !(path && lstat(path)?.size);
    this.readOnlyBecause = readOnlyBecause;
    this.#inode = inMemory ? undefined : lstat(path)?.ino;
    const readOnly = !inMemory && !this.writable;
    this.#sqlite = this.#guarded(() => new DatabaseSync(inMemory ? ":memory:" : path, { timeout: patience, readOnly }));
  }

  /** Opens the file, read-only if it must. `patience` is how long to wait for other writers, in milliseconds. */
  static open(directory: string, layout: Layout, patience: number): Database {
    const path = `${directory}/${layout.file}`;
    return afterCorruption(() => new Database(path, patience, writeObstacle(path)).#migrate(layout));
  }

  /** Opens the file for reading only, and does not create it. */
  static view(directory: string, layout: Layout, patience: number, because: string): Database {
    return new Database(`${directory}/${layout.file}`, patience, because).#migrate(layout);
  }

  /** An empty stand-in that records nothing. */
  static empty(layout: Layout, because: string): Database {
    return new Database("", 0, because).#migrate(layout);
  }

  get writable(): boolean {
    return this.readOnlyBecause === undefined;
  }

  get directory(): string {
    return parentOf(this.path);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#guarded(() => this.#prepare(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guarded(() => this.#prepare(sql).all(...values) as Row[]);
  }

  /** Returns how many rows changed, and the id of the last one inserted. */
  run(sql: string, ...values: Value[]): { changes: number; id: number } {
    if (!this.writable) return { changes: 0, id: 0 };
    const { changes, lastInsertRowid } = this.#guarded(() => this.#prepare(sql).run(...values));
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  exec(sql: string): void {
    this.#guarded(() => this.#sqlite.exec(sql));
  }

  /** Runs `work` with every other writer shut out. A nested call joins the outer one. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    this.exec(this.writable ? "BEGIN IMMEDIATE" : "BEGIN");
    this.#inTransaction = true;
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } finally {
      this.#inTransaction = false;
      if (this.#sqlite.isOpen && this.#sqlite.isTransaction) this.#sqlite.exec("ROLLBACK");
    }
  }

  [Symbol.dispose](): void {
    if (this.#sqlite.isOpen) this.#sqlite.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#sqlite.prepare(sql));
    return statement;
  }

  #migrate({ migrations }: Layout): this {
    const version = () => this.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
    const found = version();
    if (found === CONDEMNED) {
      throw this.writable ? this.#setAside() : new ProjectLockError("store", this.readOnlyBecause!);
    }
    if (found > migrations.length) {
      this[Symbol.dispose]();
      throw new ProjectLockError(
        "store",
        `${this.path} is from a newer project-lock (format ${found}): upgrade this one`,
      );
    }
    // Unsynced commits survive a killed process. A power cut may cost the file, which is then set aside.
    if (this.writable) this.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE");
    if (found < migrations.length) {
      this.transaction(() =>
        this.exec(`${migrations.slice(version()).join(";")}; PRAGMA user_version = ${migrations.length}`)
      );
    }
    return this;
  }

  #guarded<T>(access: () => T): T {
    try {
      return access();
    } catch (error) {
      const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
      if (this.writable && (code === SQLITE_CORRUPT || code === SQLITE_NOTADB)) throw this.#setAside();
      throw new ProjectLockError("store", `Cannot use ${this.path}: ${messageOf(error)}`);
    }
  }

  #setAside(): ProjectLockError {
    if (Deno.permissions.querySync({ name: "write", path: this.path }).state !== "granted") {
      this.#sqlite.exec(`${this.#sqlite.isTransaction ? "ROLLBACK;" : ""} PRAGMA user_version = ${CONDEMNED}`);
      return new ProjectLockError("store", `${this.path} is corrupt; the next call sets it aside`);
    }
    this[Symbol.dispose]();
    // A rival that met the same corruption may have put a sound file here already.
    if (lstat(this.path)?.ino === this.#inode) {
      const aside = `${this.path}.corrupt-${Date.now()}-${Deno.pid}`;
      for (const suffix of ["-journal", ""]) ifPresent(() => Deno.renameSync(this.path + suffix, aside + suffix));
      addWarning(`${this.path} was corrupt. It is kept as ${aside}, and a new one was started`);
    }
    return new CorruptDatabase("store", `${this.path} is corrupt`);
  }
}

/** Runs `work`, and once more if it met a corrupt file. */
export function afterCorruption<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof CorruptDatabase) return work();
    throw error;
  }
}

/** Creates the file, for the user's eyes only, or says why it cannot be written. */
function writeObstacle(path: string): string | undefined {
  try {
    if (!lstat(parentOf(path))) Deno.mkdirSync(parentOf(path), { recursive: true, mode: 0o700 });
    Deno.openSync(path, { write: true, create: true, mode: 0o600 }).close();
  } catch (error) {
    return `The state directory ${parentOf(path)} cannot be written: ${messageOf(error)}`;
  }
}
