/** Turns what programs do to paths into effects, and keeps those in order. Paths may have gaps. @module */

import { below, childOf, isWithin } from "../checkout/paths.ts";
import { type Disk, isDevice } from "./disk.ts";
import type { Effect, FileEffect } from "./effects.ts";
import { gapIn, isKnown, SOME_FILES, withGapsAs } from "./gaps.ts";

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

export class Ledger {
  readonly #effects = new Map<string, Effect>();
  /** Directories that a program has walked, worktrees and all. */
  readonly #descents = new Set<string>();
  #lastKey = "";

  constructor(readonly disk: Disk) {}

  get effects(): Effect[] {
    return [...this.#effects.values()];
  }

  record(effect: Effect): void {
    if (effect.kind !== "own" && (isDevice(effect.path) || this.disk.isFresh(effect.path))) return;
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
    const { disk } = this, path = disk.resolve(written, !removes(action) && action !== "replace");
    this.record(this.#effectOf(action, path));
    if (!action.startsWith("touch")) disk.forgetContent(path);
    if (removes(action)) disk.forgetLink(path);
  }

  move(from: string, to: string): void {
    if (!isKnown(from)) return this.apply("remove", from);
    const { disk } = this, path = disk.resolve(from, false);
    this.record({ kind: "move", path, to: isKnown(to) ? disk.resolve(to, false) : disk.knownPart(to) });
    disk.forgetLink(path);
  }

  noteDescent(path: string): void {
    this.#descents.add(path);
  }

  /** Whether an earlier part of the command may have changed what is at a path. */
  isUnsettled(written: string): boolean {
    if (!isKnown(written)) return true;
    if (!this.#effects.size && !this.disk.freshCount) return false;
    const place = this.disk.resolve(written);
    const reaches = ({ kind, path }: Effect) =>
      kind === "maybe" || kind === "own" || (kind !== "found" && (isWithin(place, path) || isWithin(path, place)));
    this.disk.budget.spend(this.#effects.size);
    return this.disk.isFresh(place) || this.effects.some(reaches);
  }

  #effectOf(action: Action, path: string): FileEffect {
    switch (action) {
      case "write":
      case "replace":
        return { kind: "write", path };
      case "touch":
        return { kind: "write", path, keepsContent: true };
      case "touchAll":
        if (!this.disk.isDirectory(path)) return this.#effectOf("touch", path);
        return { kind: "sweep", path, nested: true, keepsContent: true };
      case "purge":
        return { kind: "remove", path, bulk: true };
      case "rewrite":
        return this.disk.isDirectory(path) ? this.#sweepOf(path) : { kind: "write", path };
      case "unpack":
        return { kind: "sweep", path };
      case "build":
        return { kind: "sweep", path, keepsContent: true };
      default:
        return { kind: action, path };
    }
  }

  /** Most tools pass over the checkouts inside a checkout; in a plain folder none does. */
  #sweepOf(path: string, keepsContent = false): FileEffect {
    const nested = this.#descents.has(path) || !this.disk.checkoutAround(path);
    return { kind: "sweep", path, ...nested && { nested }, ...keepsContent && { keepsContent } };
  }

  #applyBelow(action: Action, written: string): void {
    const path = this.disk.knownPart(written), gap = gapIn(written);
    if (action === "maybe" || written[gap] !== SOME_FILES) return this.record({ kind: "maybe", path });
    this.record(this.#sweepOf(path, action.startsWith("touch") || action === "build"));
    // Deleting files that are known only by a pattern throws away the changes in those that match.
    const root = removes(action) && this.disk.checkoutAround(path)?.root;
    if (!root) return;
    const pattern = withGapsAs("*", below(childOf(path, written.slice(written.lastIndexOf("/", gap) + 1)), root));
    const paths = { include: pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/*`] };
    this.record({ kind: "git", path: root, operation: { type: "discard", paths, layers: ["unstaged", "untracked"] } });
  }
}

function removes(action: Action): boolean {
  return action === "remove" || action === "purge";
}
