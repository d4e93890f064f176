/**
 * `git status` without running Git.
 *
 * Invariant: what cannot be read counts as possibly changed. Damage adds to the answer and never throws.
 *
 * @module
 */

import { ifReadable, lstat } from "../../files.ts";
import type { Layer } from "../../shell/effects.ts";
import { canonical, childOf, type Environment, parentOf, processEnvironment } from "../paths.ts";
import { type Checkout, checkoutAt } from "../repository.ts";
import { SUBMODULE } from "./binary.ts";
import { ContentCheck } from "./content.ts";
import type { IndexEntry } from "./entry.ts";
import { arrange, Scope } from "./folder.ts";
import { readIndex } from "./index.ts";
import { Preload } from "./preload.ts";
import { findStaged } from "./staged.ts";
import { findStrays } from "./strays.ts";
import { Walk } from "./worktree.ts";

/** An uncommitted change to one path. */
export interface Change {
  /** Relative to the top level, with `/`. */
  path: string;
  /** In the order staged, unstaged, untracked, ignored. A conflict is staged and unstaged. */
  layers: Layer[];
  /** Absent from the working tree. */
  deleted: boolean;
  /** The id of the index's content, if it has any. */
  indexed?: string;
  /** The index's content, when it differs from HEAD. Absent for a deletion or a conflict. */
  staged?: { oid: string; mode: number };
  /** The index holds the sides of a conflict. */
  conflicted?: boolean;
  /** When the staged content was written to the file, if it ever was. */
  stagedAt?: number;
  /** A submodule with changes, or a repository that is not tracked. Its files are not listed. */
  nested?: boolean;
  /** `git clean` leaves it unless given `-d`. */
  inUntrackedDirectory?: boolean;
}

export interface ScanOptions {
  /** Files or directories. Default: everything. */
  readonly within?: readonly string[];
  /** Compares tracked files with the index. Default: true. */
  readonly unstaged?: boolean;
  /** Lists each untracked file. Default: true. */
  readonly untracked?: boolean;
  /** Lists ignored files such as `.env`, but never what wholly ignored directories hold. Default: false. */
  readonly ignored?: boolean;
  /** With `ignored`, searches ignored directories for repositories. Default: false. */
  readonly ignoredRepositories?: boolean;
  /** Also compares files marked assume-unchanged: `git status` hides them, yet `git checkout` overwrites them. */
  readonly assumedUnchanged?: boolean;
  /** Takes an intact tree cache to mean that nothing is staged, which is wrong after `git reset --soft`. */
  readonly quick?: boolean;
  /** Where the user's Git settings are looked for. Default: this process's environment. */
  readonly env?: Environment;
}

/** The uncommitted changes of a checkout, sorted by path. */
export async function scanChanges(checkout: Checkout, options: ScanOptions = {}): Promise<Change[]> {
  const {
    unstaged = true,
    untracked = true,
    ignored = false,
    ignoredRepositories = false,
    assumedUnchanged = false,
    quick,
    env = processEnvironment,
  } = options;
  const scope = new Scope(options.within);
  const index = ifReadable(() => readIndex(checkout));
  const entries = index?.entries ?? [];
  const compared = unstaged ? scope.select(entries) : [];
  using preload = new Preload(childOf(checkout.root, ""), compared);
  const top = arrange(entries);
  const content = new ContentCheck(checkout, env);
  // Without an index, any file may be a tracked one.
  const wanted = { unstaged, untracked: untracked || !index, ignored, ignoredRepositories, assumedUnchanged };
  const walk = new Walk(checkout, top, { ...wanted, scope, config: content.config, env }, preload);

  const changes = new Map<string, Change>();
  const directories = new Map<string, boolean>();
  const note = (path: string, layer: Layer, entry?: IndexEntry, deleted?: boolean): Change => {
    const change = changes.getOrInsertComputed(path, () => ({
      path,
      layers: [],
      deleted: deleted ?? isDeleted(checkout, path, entry, directories),
    }));
    change.layers.push(layer);
    if (entry) change.indexed = entry.oid;
    if (entry?.mode === SUBMODULE && ifReadable(() => checkoutAt(childOf(checkout.root, path)))) change.nested = true;
    return change;
  };

  for (const [path, entry] of findStaged(checkout, top, index?.cacheTree, { scope, quick })) {
    const change = note(path, "staged", entry);
    if (entry?.conflicted) change.conflicted = true;
    else if (entry) change.staged = { oid: entry.oid, mode: entry.mode };
    if (entry?.modified) change.stagedAt = entry.modified;
  }

  walk.run();
  for (const entry of walk.changed) note(entry.path, "unstaged", entry);
  for (const [entry, stat] of walk.unsure) {
    const differs = await content.differs(entry, stat).catch(() => true) ||
      (entry.mode === SUBMODULE && await holdsChanges(checkout, entry, { untracked, assumedUnchanged, quick, env }));
    if (differs) note(entry.path, "unstaged", entry);
  }
  const strays = walk.mixed.length ? findStrays(checkout, walk.mixed, walk.options) : [];
  for (const { path, layer, ...marks } of strays) Object.assign(note(path, layer, undefined, false), marks);

  if (!index) { for (const change of changes.values()) change.layers = possibleLayers(change, untracked); }
  return [...changes.values()].sort((left, right) => left.path < right.path ? -1 : 1);
}

async function holdsChanges({ root }: Checkout, { path }: IndexEntry, options: ScanOptions): Promise<boolean> {
  const submodule = checkoutAt(childOf(root, path));
  return submodule !== undefined && (await scanChanges(submodule, options)).length > 0;
}

/** A directory in a file's place, or a file behind a symlink, is not that file. `real` remembers the directories. */
function isDeleted(
  { root }: Checkout,
  path: string,
  entry: IndexEntry | undefined,
  real: Map<string, boolean>,
): boolean {
  const place = childOf(root, path);
  const isReal = (directory: string) => canonical(directory).toLowerCase() === directory.toLowerCase();
  return ifReadable(() => {
    const info = lstat(place);
    if (!info || !real.getOrInsertComputed(parentOf(place), isReal)) return true;
    return info.isDirectory && entry?.mode !== SUBMODULE && !checkoutAt(place);
  }) ?? false;
}

function possibleLayers({ layers }: Change, untracked: boolean): Layer[] {
  if (layers[0] === "ignored") return layers;
  return [
    "staged",
    "unstaged",
    ...layers.filter((layer) => layer === "ignored" || (untracked && layer === "untracked")),
  ];
}
