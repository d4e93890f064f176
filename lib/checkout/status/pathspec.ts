/** Git's default pathspec rules. @module */

import type { Pathspec } from "../../shell/effects.ts";
import { globMatcher } from "./glob.ts";

const WILDCARD = /[*?[\\]/;

/** Whether a path is among those named. As in Git, a pathspec that includes nothing starts from the whole tree. */
export function matcherFor({ include, exclude = [] }: Pathspec): (path: string) => boolean {
  const [included, excluded] = [anyOf(include.length ? include : [""]), anyOf(exclude)];
  return (path) => included(path) && !excluded(path);
}

/** Files and directories that between them hold every match. The empty string is the whole tree. */
export function literalPrefixes({ include }: Pathspec): string[] {
  const prefixes = include.map((item) => {
    const wildcard = item.search(WILDCARD);
    return wildcard < 0 ? withoutSlash(item) : item.slice(0, Math.max(0, item.lastIndexOf("/", wildcard)));
  });
  return !prefixes.length || prefixes.includes("") ? [""] : [...new Set(prefixes)];
}

/** `path` and each directory above it, down to the empty string. */
export function* selfAndParents(path: string): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end);
  yield "";
}

export function withoutSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

function anyOf(items: readonly string[]): (path: string) => boolean {
  const literals = new Set(items.map(withoutSlash));
  const globs = items.filter((item) => WILDCARD.test(item)).map((item) => globMatcher(item));
  return (path) => selfAndParents(path).some((part) => literals.has(part)) || globs.some((glob) => glob(path));
}
