/** Finds and reads the files that hold ignore rules and attributes. @module */

import { ifReadable, readText } from "../../files.ts";
import { absolute, childOf, type Environment, homeDirectory } from "../paths.ts";
import type { Checkout } from "../repository.ts";

/** Git's own limit for attributes. A much longer ignore rule makes an expression too large to run. */
const LONGEST_RULE = 2048;

/** The lines of a file, without comments. Like Git, passes over one it cannot read. */
export function ruleLines(path: string | undefined): string[] {
  const text = path && ifReadable(() => readText(path));
  return text ? text.split(/\r?\n/).filter((line) => /^[^#]/.test(line) && line.length <= LONGEST_RULE) : [];
}

/** The same for a file in the working tree, where Git follows no symlink. */
export function treeRuleLines({ root }: Checkout, path: string): string[] {
  const file = childOf(root, path);
  return ifReadable(() => Deno.lstatSync(file))?.isFile ? ruleLines(file) : [];
}

/** The user's own rule file: the `configured` path, or else `name` in Git's XDG directory. */
export function userRuleFile(
  { root }: Checkout,
  configured: string | undefined,
  name: string,
  env: Environment,
): string | undefined {
  const home = homeDirectory(env);
  const path = configured ?? `${env("XDG_CONFIG_HOME") ?? "~/.config"}/git/${name}`;
  return path.startsWith("~/") ? home && home + path.slice(1) : absolute(path, root);
}

/** The directory that holds `path`, as a prefix: empty at the top level, and ending in `/` below. */
export function prefixOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}
