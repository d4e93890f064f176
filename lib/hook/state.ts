/** The hook's hold on the state directory, which makes do with less when that is broken. @module */

import { canonical } from "../checkout/paths.ts";
import { SECOND } from "../duration.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { CorruptDatabase, Database } from "../holds/database.ts";
import { writeLog } from "../holds/log.ts";
import { openRescue } from "../holds/rescue.ts";
import { stateDirectory } from "../holds/state_directory.ts";
import { openStore, STORE, type Store } from "../holds/store.ts";
import { addWarning } from "../warnings.ts";
import { dropPermissions } from "./sandbox.ts";

export interface StateOptions {
  readonly stateDirectory?: string;
  /** Whether to give up all permissions but reading, once the state is open. */
  readonly confine?: boolean;
}

/** Twice this is still within the ten seconds that clients are told to wait. */
const PATIENCE = 4 * SECOND;

export class State {
  #store?: Store;
  #rescue?: Database;
  #rescueFailure?: unknown;

  constructor(readonly options: StateOptions) {}

  /** Runs `work` on the store; failing that, on what can still be read of it; failing that, on an empty one. */
  async use<T>(work: (store: Store) => Promise<T>): Promise<T> {
    const attempt = (open: () => Store) => {
      const store = open();
      if (this.options.confine) this.#confine();
      return work(store).finally(() => {
        if (!store.writable) {
          addWarning(`${store.readOnlyBecause}. Locks still hold, but leases and the guard do not work`);
        }
      });
    };
    const writable = () => this.#store = openStore(this.#directory, PATIENCE);
    return await Promise.try(attempt, writable)
      .catch((error) => error instanceof CorruptDatabase ? attempt(writable) : Promise.reject(error))
      .catch((error) => attempt(() => Database.view(this.#directory, STORE, PATIENCE, storeFailure(error))))
      .catch((error) => attempt(() => Database.empty(STORE, storeFailure(error))));
  }

  readonly rescue = (): Database => {
    if (this.#rescueFailure) throw this.#rescueFailure;
    return this.#rescue ??= openRescue(this.#directory, PATIENCE);
  };

  /** Leaves word for `doctor`, if the store can take it. */
  logFault(message: string): void {
    try {
      writeLog(this.#store ?? openStore(this.#directory, PATIENCE), "fault", null, null, message);
    } catch {
      // The person has the message, and `doctor` finds a broken store by itself.
    }
  }

  get #directory(): string {
    return this.options.stateDirectory ? canonical(this.options.stateDirectory) : stateDirectory();
  }

  #confine(): void {
    try {
      this.rescue();
    } catch (error) {
      this.#rescueFailure = error;
    }
    dropPermissions();
  }
}

/** The message of a failure of the store. Any other is thrown on. */
function storeFailure(error: unknown): string {
  if (error instanceof ProjectLockError && error.code === "store") return messageOf(error);
  throw error;
}
