/**
 * Reads Git's configuration from its files and the environment, in Git's order of precedence.
 *
 * A file that cannot be read is passed over, and so is the rest of a file after a syntax error.
 *
 * @module
 */

import { ifReadable, readText } from "../files.ts";
import { absolute, canonical, type Environment, homeDirectory, parentOf, processEnvironment } from "./paths.ts";
import { readHead } from "./refs.ts";
import type { Checkout } from "./repository.ts";

/** Git's own limit. */
const MOST_INCLUDE_DEPTH = 10;

/** The settings in force. Section and name are matched in any letter case, a subsection exactly. */
export interface GitConfig {
  /** The last value. A name with no `=` has the empty string. */
  get(key: string): string | undefined;
  /** The last value as a boolean; absent when it is unset or not one. */
  flag(key: string): boolean | undefined;
}

/** `null` stands for a name with no `=`, which means true. */
type Value = string | null;

export function readGitConfig(checkout: Checkout | undefined, env: Environment = processEnvironment): GitConfig {
  const values = new Map<string, Value>();
  const home = homeDirectory(env);
  const expand = (path: string) => path.startsWith("~/") && home ? home + path.slice(1) : path;

  function set(key: string, value: Value, file: string, depth: number) {
    values.set(key, value);
    const include = /^include(?:if\.(.*))?\.path$/.exec(key);
    if (!include || !value || depth >= MOST_INCLUDE_DEPTH) return;
    if (include[1] === undefined || holds(include[1], file)) load(absolute(expand(value), parentOf(file)), depth + 1);
  }

  function load(file: string | undefined, depth = 0) {
    for (const [key, value] of file ? entriesOf(textOf(file)) : []) set(key, value, file!, depth);
  }

  function holds(condition: string, file: string): boolean {
    const [, kind, written] = /^(gitdir|gitdir\/i|onbranch):(.*)/.exec(condition) ?? [];
    if (!kind || !checkout) return false;
    const glob = written.endsWith("/") ? `${written}**` : written;
    if (kind === "onbranch") return matches(glob, ifReadable(() => readHead(checkout).branch) ?? "", "");
    let pattern = `**/${glob}`;
    if (glob.startsWith("./")) pattern = parentOf(canonical(file)) + glob.slice(1);
    else if (glob.startsWith("~/") && home) pattern = canonical(home) + glob.slice(1);
    else if (absolute(glob, "?") === glob) pattern = glob;
    return matches(pattern, checkout.gitDir, kind === "gitdir" ? "" : "i");
  }

  if (!toFlag(env("GIT_CONFIG_NOSYSTEM"))) load(env("GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig");
  const xdg = env("XDG_CONFIG_HOME") ?? (home && `${home}/.config`);
  const global = env("GIT_CONFIG_GLOBAL");
  for (const file of global ? [global] : [xdg && `${xdg}/git/config`, home && `${home}/.gitconfig`]) load(file);
  if (checkout) {
    load(`${checkout.commonDir}/config`);
    if (toFlag(values.get("extensions.worktreeconfig"))) load(`${checkout.gitDir}/config.worktree`);
  }
  for (let n = 0, key; n < Number(env("GIT_CONFIG_COUNT")) && (key = env(`GIT_CONFIG_KEY_${n}`)); n++) {
    set(normalKey(key), env(`GIT_CONFIG_VALUE_${n}`) ?? "", "/", 0);
  }
  return {
    get: (key) => values.has(normalKey(key)) ? values.get(normalKey(key)) ?? "" : undefined,
    flag: (key) => toFlag(values.get(normalKey(key))),
  };
}

function textOf(file: string): string {
  return (ifReadable(() => readText(file)) ?? "").replaceAll("\r\n", "\n");
}

function normalKey(key: string): string {
  return key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());
}

function toFlag(value: Value | undefined): boolean | undefined {
  if (value === undefined) return undefined;
  if (value === null || /^(true|yes|on)$/i.test(value)) return true;
  if (/^(false|no|off|)$/i.test(value)) return false;
  return /^[-+]?\d+[kmg]?$/i.test(value) ? parseInt(value) !== 0 : undefined;
}

function* entriesOf(text: string): Generator<[string, Value]> {
  const token = /\s+|[#;].*|\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]|([a-z][a-z\d-]*)[ \t]*(=?)/iy;
  let section = "";
  for (let match; (match = token.exec(text));) {
    const [, header, subsection, name, equals] = match;
    if (header) {
      section = header.toLowerCase() + (subsection === undefined ? "" : `.${subsection.replace(/\\(.)/g, "$1")}`);
    }
    if (!name) continue;
    let value: Value = null;
    if (equals) [value, token.lastIndex] = valueAt(text, token.lastIndex);
    yield [`${section}.${name.toLowerCase()}`, value];
  }
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** The value that starts at `at`, and where it ends. */
function valueAt(text: string, at: number): [string, number] {
  let value = "", space = "", inQuotes = false;
  for (; at < text.length && text[at] !== "\n"; at++) {
    const character = text[at];
    if (!inQuotes && (character === "#" || character === ";")) break;
    if (!inQuotes && (character === " " || character === "\t")) {
      if (value) space += character;
      continue;
    }
    value += space;
    space = "";
    if (character === '"') inQuotes = !inQuotes;
    else value += character === "\\" ? ESCAPES[text[++at]] ?? text[at] ?? "" : character;
  }
  return [value, at];
}

const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

function matches(glob: string, text: string, flags: string): boolean {
  const source = glob.replace(
    /\*\*\/?|[*?]|\[!?\w[\w-]*\]|[^\w/]/g,
    (part) => WILDCARDS[part] ?? (part.length > 1 ? part.replace("!", "^") : `\\${part}`),
  );
  // A backward range such as [z-a] is no expression.
  return ifReadable(() => new RegExp(`^${source}$`, flags).test(text)) ?? false;
}
