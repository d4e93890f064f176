/** Lines, words, lists, and paths as they are written. @module */

import { childOf, parentOf } from "../checkout/paths.ts";
import { isKnown } from "./gaps.ts";

export function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** The words between spaces and `otherSeparators`. */
export function wordsOf(text: string, otherSeparators = "\t\n"): string[] {
  for (const separator of otherSeparators) text = text.replaceAll(separator, " ");
  return text.split(" ").filter(Boolean);
}

/** The two sides of `name=value`. */
export function splitAtEquals(pair: string): [name: string, value?: string] {
  const at = pair.indexOf("=");
  return at < 0 ? [pair] : [pair.slice(0, at), pair.slice(at + 1)];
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
export function withDotsFolded(path: string): string {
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
  return !!name && list.includes(name) && !name.includes(" ") && ` ${list} `.includes(` ${name} `);
}
