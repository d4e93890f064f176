/**
 * The file system as a command would find it: the real one, plus notes on what earlier parts of the command did.
 * Nothing is changed. Paths are absolute; a `written` one may have gaps and symlinks, and a `path` is canonical.
 *
 * @module
 */

import { absolute, canonical, canonicalEntry, childOf, parentOf, upFrom } from "../checkout/paths.ts";
import { type Checkout, findCheckout } from "../checkout/repository.ts";
import { ifReadable, readText } from "../files.ts";
import { type Budget, MOST_FILE_BYTES } from "./budget.ts";
import { gapIn, isKnown, UNKNOWN } from "./gaps.ts";
import { type Lazy, once } from "./streams.ts";

export function isDevice(written: string): boolean {
  const isSpecial = written.startsWith("/proc/") || (written.startsWith("/dev/") && !written.startsWith("/dev/shm/"));
  return isSpecial && !written.includes("/..");
}

/** Asks the real disk about each path only once, since one that is missing costs exceptions. */
function remembered<T>(ask: (path: string) => T): (path: string) => T {
  const answers = new Map<string, T>();
  return (path) => answers.getOrInsertComputed(path, ask);
}

export class Disk {
  readonly checkoutAround: (path: string) => Checkout | undefined = remembered((path) =>
    ifReadable(() => findCheckout(path))
  );
  readonly #canonical = remembered((path) => canonical(path, "/"));
  readonly #stat = remembered((path) => ifReadable(() => Deno.statSync(path)));
  /** The symlinks that the command has made, with their targets, or removed, with null. */
  readonly #links = new Map<string, string | null>();
  readonly #contents = new Map<string, Lazy>();
  readonly #directories = new Set<string>();
  /** Trees that the command itself creates, in which nobody else can have work. */
  readonly #fresh = new Set<string>();
  #nextPipe = 63;

  constructor(readonly budget: Budget) {}

  resolve(written: string, followLast = true): string {
    this.budget.spend(20 + written.length);
    if (!this.#links.size) return followLast ? this.#canonical(written) : canonicalEntry(written, "/");
    const [top, ...names] = written.split("/");
    return names.reduce((place, name, index) => {
      const next = childOf(place, name), link = this.#links.get(next);
      if (link === null || (!followLast && index === names.length - 1 && name !== "")) return canonicalEntry(next, "/");
      return link ?? this.#canonical(next);
    }, `${top}/`);
  }

  /** The canonical directory before the first gap, or the whole path if it has none. */
  knownPart(written: string): string {
    return this.resolve(isKnown(written) ? written : parentOf(written.slice(0, gapIn(written))));
  }

  stat(written: string): Deno.FileInfo | undefined {
    if (!isKnown(written)) return undefined;
    this.budget.spend(20);
    return this.#stat(this.#links.size ? this.resolve(written) : written);
  }

  isDirectory(written: string): boolean {
    return this.stat(written)?.isDirectory ??
      (this.#directories.size > 0 && isKnown(written) && this.#directories.has(this.resolve(written)));
  }

  isLink(written: string): boolean {
    return isKnown(written) && this.resolve(written, false) !== this.resolve(written);
  }

  isFresh(path: string): boolean {
    return this.#fresh.size > 0 && [...upFrom(path)].some((place) => this.#fresh.has(place));
  }

  get freshCount(): number {
    return this.#fresh.size;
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

  /** A name from which `content` can be read, as `<(…)` gives. */
  pipeOf(content: Lazy): string {
    const path = `/dev/fd/${this.#nextPipe++}`;
    this.#contents.set(path, content);
    return path;
  }

  noteDirectory(written: string): void {
    for (const path of isKnown(written) ? upFrom(this.resolve(written)) : []) this.#directories.add(path);
  }

  noteFresh(written: string): void {
    if (isKnown(written)) this.#fresh.add(this.resolve(written));
  }

  noteContent(written: string, content: Lazy): void {
    if (isKnown(written) && !isDevice(written)) this.#contents.set(this.resolve(written), once(content));
  }

  forgetContent(path: string): void {
    this.#contents.delete(path);
  }

  noteLink(written: string, target: string): void {
    if (!isKnown(written + target)) return;
    const path = this.resolve(written, false);
    this.#links.set(path, this.resolve(absolute(target, parentOf(path))));
  }

  forgetLink(path: string): void {
    if (this.#links.has(path) || ifReadable(() => Deno.lstatSync(path).isSymlink)) this.#links.set(path, null);
  }
}
