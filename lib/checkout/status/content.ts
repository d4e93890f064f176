/** Settles whether a file differs from its index entry when stat data cannot. @module */

import { type GitConfig, readGitConfig } from "../config.ts";
import { childOf, type Environment, processEnvironment } from "../paths.ts";
import { readHead } from "../refs.ts";
import { type Checkout, checkoutAt } from "../repository.ts";
import { blobId } from "../snapshot.ts";
import { Attributes, withoutCarriageReturns } from "./attributes.ts";
import { EXECUTABLE, FILE, SUBMODULE, SYMLINK, TREE } from "./binary.ts";
import type { IndexEntry, Stat } from "./entry.ts";

/** A larger file whose stat data changed counts as changed, unread. */
const MOST_BYTES = 256 * 1024 * 1024;

export class ContentCheck {
  #config?: GitConfig;
  #readAttributes?: Attributes;

  constructor(readonly checkout: Checkout, readonly env: Environment = processEnvironment) {}

  get config(): GitConfig {
    return this.#config ??= readGitConfig(this.checkout, this.env);
  }

  /**
   * Whether the file, or the commit that a submodule is at, differs. Throws if it cannot be read. Clean filters cannot
   * be run here, so a file that needs one goes by its stat data alone.
   */
  async differs(entry: IndexEntry, stat: Stat): Promise<boolean> {
    const path = childOf(this.checkout.root, entry.path);
    if (entry.mode === SUBMODULE) {
      if (stat.mode !== TREE) return true;
      const submodule = checkoutAt(path);
      const commit = submodule && readHead(submodule).commit;
      return commit !== undefined && commit !== entry.oid;
    }
    if (!this.#modeFits(entry.mode, stat.mode)) return true;
    const byStat = entry.differsByStat({ ...stat, mode: entry.mode });
    if (byStat !== undefined) return byStat;
    if (stat.size > MOST_BYTES) return true;

    const content = stat.mode === SYMLINK ? new TextEncoder().encode(Deno.readLinkSync(path)) : Deno.readFileSync(path);
    if (await blobId(content, entry.oid) === entry.oid) return false;
    if (entry.mode === SYMLINK) return true;
    if (entry.differsByStat(stat, Infinity) === false && this.#attributes.isFiltered(entry.path)) return false;
    return !content.includes(13) || !this.#attributes.convertsLineEndings(entry.path, content) ||
      await blobId(withoutCarriageReturns(content), entry.oid) !== entry.oid;
  }

  get #attributes(): Attributes {
    return this.#readAttributes ??= new Attributes(this.checkout, this.config, this.env);
  }

  #modeFits(recorded: number, actual: number): boolean {
    if (recorded === actual) return true;
    if (actual !== FILE && actual !== EXECUTABLE) return false;
    return this.config.flag(recorded === SYMLINK ? "core.symlinks" : "core.filemode") === false;
  }
}
