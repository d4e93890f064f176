/**
 * Text that is only partly known. A gap is a control character inside an ordinary string, so `logs/$(date).txt`
 * keeps its directory through every join, split and variable.
 *
 * @module
 */

import { childOf, parentOf } from "../checkout/paths.ts";

/** Stands for text that could not be worked out. */
export const UNKNOWN = "\0";
/** In a path, stands for some of the files below the directory before it, as the output of `grep -rl` does. */
export const SOME_FILES = "\x01";

/** Where the first gap in `text` is, or -1. */
export function gapIn(text: string): number {
  const unknown = text.indexOf(UNKNOWN), some = text.indexOf(SOME_FILES);
  return unknown < 0 || (some >= 0 && some < unknown) ? some : unknown;
}

export function isKnown(text: string): boolean {
  return gapIn(text) < 0;
}

/** A pattern as the files that it matches: `src/*.js` keeps its directory and its ending. */
export function asSomeFiles(pattern: string): string {
  return pattern.replace(/(?:\*\*\/|[*?]|\[[^[\]]*\])+/g, SOME_FILES);
}

export function withGapsAs(filler: string, text: string): string {
  return text.replaceAll(UNKNOWN, filler).replaceAll(SOME_FILES, filler);
}

/** Text that is worked out only if something reads it: most output is never used as a path. */
export type Lazy = () => string;

export function once<T>(produce: () => T): () => T {
  let result: [T] | undefined;
  return () => (result ??= [produce()])[0];
}

export function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

export function withoutTrailing(character: string, text: string): string {
  let end = text.length;
  while (text[end - 1] === character) end--;
  return text.slice(0, end);
}

/** The last name in a path as written, as `basename` prints it. */
export function baseName(path: string): string {
  const trimmed = withoutTrailing("/", path);
  return trimmed.slice(trimmed.lastIndexOf("/") + 1);
}

/** The directory part of a path as written, as `dirname` prints it. */
export function dirName(path: string): string {
  const trimmed = withoutTrailing("/", path) || path;
  const slash = trimmed.lastIndexOf("/");
  return slash < 0 ? (isKnown(trimmed) ? "." : trimmed) : trimmed.slice(0, slash) || "/";
}

/** An absolute path with each `..` taken off as written, before any symlink is followed. */
export function folded(path: string): string {
  const [top, ...names] = path.split("/");
  const step = (place: string, name: string) => name === ".." ? parentOf(place) : childOf(place, name);
  return names.filter((name) => name !== "" && name !== ".").reduce(step, `${top}/`);
}

export function quotedForShell(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The entry for `name` in a table, and never one that every object inherits. */
export function entryOf<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** Whether `name` is in a list separated by spaces. Cheaper to load than a set. */
export function isAmong(name: string | undefined, list: string): boolean {
  return !!name && !name.includes(" ") && ` ${list} `.includes(` ${name} `);
}
