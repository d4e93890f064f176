/** One call of Git: which checkout it acts on, and the ways in which a subcommand's model says what it does. @module */

import { type GitConfig, readGitConfig } from "../../checkout/config.ts";
import { below, isWithin, upFrom } from "../../checkout/paths.ts";
import { readHead, readRef } from "../../checkout/refs.ts";
import { type Checkout, commonDirOf, rootOfGitDir, worktreesOf } from "../../checkout/repository.ts";
import { ifReadable } from "../../files.ts";
import type { Call } from "../call.ts";
import type { GitOperation, Layer } from "../effects.ts";
import { isKnown } from "../gaps.ts";
import { Options } from "../options.ts";
import type { Status } from "../shell.ts";
import { once } from "../streams.ts";
import { splitAtEquals } from "../text.ts";
import { pathspecOf } from "./pathspec.ts";

export type GitModel = (git: GitCall) => Status | void;

/** What earlier Git calls of the command have set up. */
export interface GitNotes {
  /** Directories that became checkouts. A new worktree has the one it was added from. */
  readonly checkouts: Map<string, Checkout | undefined>;
  /** The branch that each worktree was put on, by its top level. */
  readonly branches: Map<string, string>;
  /** Config as `key=value`: global, or of the repository at `commonDir`. */
  readonly settings: { readonly pair: string; readonly commonDir?: string }[];
}

export const TRACKED: readonly Layer[] = ["unstaged", "staged"];

export class GitCall {
  /** Nothing is looked up until a model asks, so a command that only reads costs no look at the disk. */
  readonly checkout: () => Checkout | undefined = once(() => ifReadable(() => this.#findCheckout()));
  readonly #config: () => GitConfig = once(() =>
    readGitConfig(this.checkout(), (name) => this.call.shell.get(name) || undefined)
  );

  /** `call` has followed `-C`, and holds `--git-dir` and `--work-tree` as variables. `settings` come from `-c`. */
  constructor(
    readonly call: Call,
    readonly name: string,
    readonly args: readonly string[],
    readonly settings: readonly string[],
  ) {}

  get notes(): GitNotes {
    return this.call.shell.around.git;
  }

  options(valued = "", attached = ""): Options {
    return new Options(this.args, valued, { attached });
  }

  #findCheckout(): Checkout | undefined {
    const { disk, shell } = this.call, named = shell.get("GIT_DIR"), start = this.call.path(named || ".");
    if (!isKnown(start)) return undefined;
    const place = disk.resolve(start);
    const isGitDir = () => disk.stat(`${place}/HEAD`) && (named || disk.isDirectory(`${place}/objects`));
    const around = disk.checkoutAround(place);
    for (const directory of upFrom(place)) {
      if (directory === around?.root) break;
      if (!this.notes.checkouts.has(directory)) continue;
      const gitDir = `${directory}/.git`;
      return { root: directory, gitDir, commonDir: this.notes.checkouts.get(directory)?.commonDir ?? gitDir };
    }
    if ((around && !named) || !isGitDir()) return around;
    return { root: rootOfGitDir(place) ?? place, gitDir: place, commonDir: commonDirOf(place) };
  }

  /** The top of the files it works on, which variables can part from the checkout that owns the index. */
  get workTree(): string | undefined {
    const { shell, disk } = this.call, named = shell.get("GIT_WORK_TREE") || (shell.get("GIT_DIR") && ".");
    return named ? disk.knownPart(this.call.path(named)) : this.checkout()?.root;
  }

  /** The working directory, relative to the top level. */
  get prefix(): string {
    const top = this.workTree, here = this.call.disk.knownPart(this.call.shell.cwd);
    return top && isWithin(here, top) ? below(here, top) : "";
  }

  get branch(): string | undefined {
    const checkout = this.checkout();
    return checkout && (this.notes.branches.get(checkout.root) ?? ifReadable(() => readHead(checkout).branch));
  }

  /** Notes that a worktree is now on a branch. If the command has just made that branch, it was never shared. */
  noteBranch(name: string | undefined, worktree?: string): void {
    const path = this.checkout()?.root;
    if (!path || !name) return;
    this.notes.branches.set(worktree ?? path, name);
    if (this.hasRef(`refs/heads/${name}`)) return;
    this.call.ledger.retract({ kind: "git", path, operation: { type: "shared", what: "branch", name } });
  }

  noteSetting(key: string, value: string, isGlobal = false): void {
    this.notes.settings.push({ pair: `${key}=${value}`, commonDir: isGlobal ? undefined : this.checkout()?.commonDir });
  }

  /** Whether the Git directory has a file or folder that a stopped merge, rebase or the like leaves there. */
  hasTrace(name: string): boolean {
    return this.call.exists(`${this.checkout()?.gitDir}/${name}`);
  }

  hasRef(ref: string): boolean {
    const commonDir = this.checkout()?.commonDir;
    return !!commonDir && isKnown(ref) && !!ifReadable(() => readRef(commonDir, ref));
  }

  /** The same call in each worktree of the repository, the main one first. */
  get worktrees(): GitCall[] {
    const checkout = this.checkout(), all = checkout && ifReadable(() => worktreesOf(checkout.commonDir));
    return all?.map(({ root }) => new GitCall(this.call.within(root), this.name, this.args, this.settings)) ?? [];
  }

  /** Whether a canonical path lies within any of the paths given to the command. */
  reaches(paths: readonly string[], place: string): boolean {
    return paths.some((path) => isWithin(place, this.call.disk.knownPart(this.call.path(path))));
  }

  setting(key: string): string | undefined {
    const { settings } = this.notes;
    this.call.budget.spend(settings.length);
    const earlier = settings.filter(({ commonDir }) => !commonDir || commonDir === this.checkout()?.commonDir);
    const given = [...earlier.map(({ pair }) => pair), ...this.settings].findLast((pair) =>
      splitAtEquals(pair)[0].toLowerCase() === key.toLowerCase()
    );
    return given ? given.slice(key.length + 1) : this.#config().get(key);
  }

  flag(key: string): boolean | undefined {
    const value = this.setting(key);
    return value === undefined ? undefined : !/^(false|no|off|0)$/i.test(value);
  }

  /** Records an operation. One that leaves the working files alone says so with `indexOnly`. */
  does(operation: GitOperation, { indexOnly = false } = {}): void {
    const { ledger, shell } = this.call, checkout = this.checkout();
    if (!checkout) {
      const start = this.call.path(shell.get("GIT_DIR") || ".");
      if (!isKnown(start)) ledger.apply("maybe", start);
    } else if (this.notes.checkouts.has(checkout.root)) this.#doesInNew(checkout.root, operation);
    else if (operation.type === "shared" || this.workTree === checkout.root) {
      ledger.record({ kind: "git", path: checkout.root, operation });
    } else {
      ledger.record({ kind: "git", path: checkout.root, operation: { type: "change" } });
      if (!indexOnly) ledger.apply("unpack", this.workTree!);
    }
  }

  /** A worktree that the command adds holds nobody's work yet, but shares the stash and the refs. */
  #doesInNew(root: string, operation: GitOperation): void {
    const { ledger } = this.call, origin = this.notes.checkouts.get(root);
    const usesStash = operation.type === "unstash" || (operation.type === "shelve" && !operation.briefly);
    if (!origin) ledger.apply("build", root);
    else if (operation.type === "shared") ledger.record({ kind: "git", path: origin.root, operation });
    else if (usesStash) ledger.record({ kind: "git", path: origin.root, operation: { type: "shared", what: "stash" } });
  }

  /** Throws away the changes in `paths`, or in the whole tree if there are none. */
  discards(paths: readonly string[], layers: readonly Layer[]): void {
    this.does({ type: "discard", paths: pathspecOf(this, paths), layers });
  }

  /** Puts the worktree on another commit. */
  switches(how?: { indexOnly: boolean }): void {
    this.does({ type: "switch" }, how);
  }

  changesFiles(): void {
    this.does({ type: "change" });
  }

  /** An operation on the index alone, which is nobody's business if `GIT_INDEX_FILE` names a private one. */
  changesIndex(operation: GitOperation = { type: "change" }): void {
    const index = this.call.shell.get("GIT_INDEX_FILE");
    if (index) this.call.does("write", index);
    else this.does(operation, { indexOnly: true });
  }

  shares(what: "config" | "tag" | "refs" | "stash"): void {
    this.does({ type: "shared", what });
  }

  /** May write in its checkout, as an extension of Git may. */
  mayWrite(): void {
    this.call.does("maybe", this.checkout()?.root ?? ".");
  }
}
