/** Git's arguments to the files that they name. @module */

import { below, isWithin } from "../../checkout/paths.ts";
import type { Pathspec } from "../effects.ts";
import { isKnown, withGapsAs } from "../gaps.ts";
import type { Options } from "../options.ts";
import { linesOf, withDotsFolded } from "../text.ts";
import type { GitCall } from "./call.ts";

export const EVERYTHING: Pathspec = { include: [""] };
export const FROM_FILE = "--pathspec-from-file";
const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)(.*)/s;

/** The paths among the operands, with those of `--pathspec-from-file`. */
export function pathsGiven(git: GitCall, options: Options, operands: readonly string[] = options.operands): string[] {
  return [...operands, ...options.values(FROM_FILE).flatMap((file) => linesOf(git.call.content(file)()))];
}

/** No paths mean the whole tree. A part that could not be worked out matches anything. */
export function pathspecOf(git: GitCall, paths: readonly string[]): Pathspec {
  const include: string[] = [], exclude: string[] = [], { prefix } = git;
  for (const path of paths) {
    const [, long = "", short = "", rest = path] = path[0] === ":" ? MAGIC.exec(path)! : [];
    const isExcluded = long.includes("exclude") || short.includes("!") || short.includes("^");
    const base = long.includes("top") || short.includes("/") ? "" : prefix;
    const pattern = fromTop(git, base, rest, long);
    if (!isExcluded) include.push(withGapsAs("*", pattern));
    else if (isKnown(pattern)) exclude.push(pattern);
  }
  return { include: include.length ? include : [""], ...exclude.length > 0 && { exclude } };
}

function fromTop(git: GitCall, base: string, path: string, magic: string): string {
  if (path.startsWith("/")) {
    const [top, place] = [git.workTree ?? "/", git.call.disk.resolve(withGapsAs("*", path), false)];
    return isWithin(place, top) ? below(place, top) : "";
  }
  const pattern = withDotsFolded(`/${base}/${path}`).slice(1);
  if (magic.includes("literal")) return pattern.replace(/[*?[\\]/g, "\\$&");
  // In a plain pathspec, `*` crosses directories already.
  const plain = magic.includes("glob") ? pattern.replaceAll("**/", "*") : pattern;
  if (!magic.includes("icase")) return plain;
  return plain.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
