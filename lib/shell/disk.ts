/**
 * The file system as a command would find it: the real one, plus what earlier parts of the command did to it.
 * Collects the effects, and changes nothing. Paths given here are absolute, and may have gaps.
 *
 * @module
 */

import { absolute, below, canonical, canonicalEntry, childOf, isWithin, parentOf, upFrom } from "../checkout/paths.ts";
import { type Checkout, findCheckout } from "../checkout/repository.ts";
import { ifReadable, readText } from "../files.ts";
import { type Budget, MOST_FILE_BYTES } from "./budget.ts";
import type { Effect } from "./effects.ts";
import { gapIn, isKnown, type Lazy, once, SOME_FILES, UNKNOWN, withGapsAs } from "./values.ts";

/** What a program does to a path. */
export type Action =
  | "write" // changes a file, through a symlink
  | "replace" // puts a new file in its place, even in that of a symlink
  | "touch" // creates it or changes its mode or time
  | "touchAll" // the same, for all below it
  | "remove"
  | "purge" // removes recursively
  | "rewrite" // changes a file, or the files below a directory
  | "unpack" // puts files of unknown names into a directory, over those that are there
  | "build" // adds or regenerates files below a directory
  | "maybe";

const isDevice = (path: string) => /^\/(dev|proc)\/(?!shm\/)/.test(path) && !path.includes("/..");

export class Disk {
  readonly #effects = new Map<string, Effect>();
  /** Entries that the command made or removed: the target of a symlink, or else null. */
  readonly #links = new Map<string, string | null>();
  readonly #contents = new Map<string, Lazy>();
  #lastKey = "";
  #nextPipe = 63;
  readonly #directories = new Set<string>();
  /** Trees that the command itself creates, in which nobody else can have work. */
  readonly #fresh = new Set<string>();
  /** Directories that the command turns into checkouts. A new worktree has the one it was added from. */
  readonly newCheckouts = new Map<string, Checkout | undefined>();
  /** The branch that the command has put each worktree on, by its top level. */
  readonly newBranches = new Map<string, string>();
  /** What the command has set in Git's config, as `key=value`: globally, or for the repository at `commonDir`. */
  readonly newSettings: { readonly pair: string; readonly commonDir?: string }[] = [];

  constructor(readonly budget: Budget) {}

  get effects(): Effect[] {
    return [...this.#effects.values()];
  }

  record(effect: Effect): void {
    if (effect.kind !== "own" && (isDevice(effect.path) || this.isFresh(effect.path))) return;
    const operation = effect.kind === "git" ? effect.operation : undefined, previous = this.#lastKey;
    let key = this.#lastKey = JSON.stringify(effect);
    // Each `stash pop` takes another entry, so a repeat is an effect of its own.
    if (operation?.type === "unstash") key += this.#effects.size;
    // What came in between may have put new work in its way, so the last repeat counts too.
    else if (operation && "paths" in operation && this.#effects.has(key) && key !== previous) {
      this.#effects.delete(key += "again");
    }
    this.#effects.set(key, effect);
  }

  retract(effect: Effect): void {
    this.#effects.delete(JSON.stringify(effect));
  }

  apply(action: Action, written: string): void {
    if (isDevice(written)) return;
    if (!isKnown(written)) return this.#applyBelow(action, written);
    const path = this.resolve(written, action !== "replace" && action !== "remove" && action !== "purge");
    if (action !== "touch" && action !== "touchAll") this.#contents.delete(path);
    if (action === "maybe") this.record({ kind: "maybe", path });
    else if (action === "touch") this.record({ kind: "write", path, keepsContent: true });
    else if (action === "remove") this.record({ kind: "remove", path });
    else if (action === "purge") this.record({ kind: "remove", path, bulk: true });
    else if (action === "build") this.record({ kind: "sweep", path, keepsContent: true });
    else if (action === "unpack") this.record({ kind: "sweep", path });
    else if (action === "write" || action === "replace") this.record({ kind: "write", path });
    else if (!this.isDirectory(path)) this.apply(action === "rewrite" ? "write" : "touch", path);
    else if (action === "touchAll") this.record({ kind: "sweep", path, nested: true, keepsContent: true });
    else this.#sweep(path);
    if (action === "remove" || action === "purge") this.link(path, null);
  }

  #applyBelow(action: Action, written: string): void {
    const path = this.knownPart(written);
    if (action === "maybe" || written[gapIn(written)] !== SOME_FILES) this.record({ kind: "maybe", path });
    else {
      this.#sweep(path, action === "touch" || action === "touchAll" || action === "build");
      if (action === "remove" || action === "purge") this.#discard(path, written);
    }
  }

  /** Deleting files that are known only by a pattern throws away the changes in those that match. */
  #discard(directory: string, written: string): void {
    const root = this.checkoutAround(directory)?.root;
    if (!root) return;
    const rest = written.slice(written.lastIndexOf("/", gapIn(written)) + 1);
    const pattern = withGapsAs("*", below(childOf(directory, rest), root));
    const paths = { include: pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/*`] };
    this.record({ kind: "git", path: root, operation: { type: "discard", paths, layers: ["unstaged", "untracked"] } });
  }

  /** Checkouts inside a checkout are ignored there, so tools pass them over; in a plain folder they do not. */
  #sweep(path: string, keepsContent = false): void {
    const nested = !this.checkoutAround(path);
    this.record({ kind: "sweep", path, ...nested && { nested }, ...keepsContent && { keepsContent } });
  }

  move(from: string, to: string): void {
    if (!isKnown(from)) return this.apply("remove", from);
    const path = this.resolve(from, false);
    this.record({ kind: "move", path, to: isKnown(to) ? this.resolve(to, false) : this.knownPart(to) });
    this.link(path, null);
  }

  /** The canonical directory before the first gap, or the whole path if it has none. */
  knownPart(written: string): string {
    return this.resolve(isKnown(written) ? written : parentOf(written.slice(0, gapIn(written))));
  }

  resolve(written: string, followLast = true): string {
    this.budget.spend(20 + written.length);
    if (!this.#links.size) return (followLast ? canonical : canonicalEntry)(written, "/");
    const [top, ...names] = written.split("/");
    return names.reduce((place, name, index) => {
      const next = childOf(place, name), link = this.#links.get(next);
      if (link === null || (!followLast && index === names.length - 1 && name !== "")) return canonicalEntry(next, "/");
      return link ?? canonical(next, "/");
    }, `${top}/`);
  }

  /** Notes that the entry at a canonical path is now a symlink to `target`, or is no longer one. */
  link(path: string, target: string | null): void {
    if (target !== null) this.#links.set(path, this.resolve(absolute(target, parentOf(path))));
    else if (this.#links.has(path) || ifReadable(() => Deno.lstatSync(path).isSymlink)) this.#links.set(path, null);
  }

  noteDirectory(written: string): void {
    if (isKnown(written)) { for (const path of upFrom(this.resolve(written))) this.#directories.add(path); }
  }

  noteFresh(written: string): void {
    if (isKnown(written)) this.#fresh.add(this.resolve(written));
  }

  /** Tells one temporary name from the next. */
  get freshCount(): number {
    return this.#fresh.size;
  }

  noteContent(written: string, content: Lazy): void {
    if (isKnown(written) && !isDevice(written)) this.#contents.set(this.resolve(written), once(content));
  }

  /** A name from which `content` can be read, as `<(…)` gives. */
  pipeOf(content: Lazy): string {
    const path = `/dev/fd/${this.#nextPipe++}`;
    this.#contents.set(path, content);
    return path;
  }

  isFresh(path: string): boolean {
    return this.#fresh.size > 0 && [...upFrom(path)].some((place) => this.#fresh.has(place));
  }

  /** Whether an earlier part of the command may have changed what is at a path. */
  isUnsettled(written: string): boolean {
    if (!isKnown(written)) return true;
    if (!this.#effects.size && !this.#fresh.size) return false;
    const path = this.resolve(written);
    this.budget.spend(this.#effects.size);
    return this.isFresh(path) ||
      this.effects.some((effect) =>
        effect.kind === "maybe" || effect.kind === "own" || isWithin(path, effect.path) || isWithin(effect.path, path)
      );
  }

  stat(written: string): Deno.FileInfo | undefined {
    if (!isKnown(written)) return undefined;
    this.budget.spend(20);
    return ifReadable(() => Deno.statSync(this.#links.size ? this.resolve(written) : written));
  }

  isDirectory(written: string): boolean {
    return this.stat(written)?.isDirectory ??
      (this.#directories.size > 0 && isKnown(written) && this.#directories.has(this.resolve(written)));
  }

  isLink(written: string): boolean {
    return isKnown(written) && this.resolve(written, false) !== this.resolve(written);
  }

  /** The entries of a directory, or nothing once the budget for them is spent. */
  list(written: string): Deno.DirEntry[] | undefined {
    const entries: Deno.DirEntry[] = [];
    const path = this.#links.size ? this.resolve(written) : written;
    const isCut = ifReadable(() => {
      for (const entry of Deno.readDirSync(path)) {
        if (!this.budget.allowsEntry()) return true;
        entries.push(entry);
      }
    });
    return isCut ? undefined : entries;
  }

  /** The text that a small file has at this point of the command. */
  content(written: string): Lazy {
    const noted = this.#contents.size && isKnown(written) &&
      this.#contents.get(isDevice(written) ? written : this.resolve(written));
    return noted || once(() => {
      const info = isDevice(written) ? undefined : this.stat(written);
      const text = info?.isFile && info.size <= MOST_FILE_BYTES ? ifReadable(() => readText(written)) : undefined;
      return text !== undefined && isKnown(text) ? this.budget.spendText(text).replaceAll("\r\n", "\n") : UNKNOWN;
    });
  }

  checkoutAround(path: string): Checkout | undefined {
    return ifReadable(() => findCheckout(path));
  }
}
