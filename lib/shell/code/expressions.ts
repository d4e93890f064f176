/** The values that a short program works out, and the library functions that build paths. @module */

import { absolute } from "../../checkout/paths.ts";
import type { Call } from "../call.ts";
import { asSomeFiles, baseName, dirName, gapIn, isAmong, UNKNOWN } from "../values.ts";

/** What is known of an expression. */
export interface Value {
  /** The texts that it may be, or that it holds if it is a list. */
  readonly texts?: readonly string[];
  /** The last name in it, as `join` in `os.path.join`, and what comes before. */
  readonly name?: string;
  readonly owner?: Value;
  /** The parts of a list or object. */
  readonly items?: readonly Value[];
  /** The keyword or property that it is given for. */
  readonly key?: string;
}

const MOST_TEXTS = 64;
const LONGEST_TEXT = 4096;

export function textsOf(value: Value | undefined): readonly string[] {
  return value?.texts?.length ? value.texts : [UNKNOWN];
}

export function combined(
  left: readonly string[],
  right: readonly string[],
  combine: (left: string, right: string) => string,
): readonly string[] {
  const texts = left.flatMap((one) => right.map((other) => combine(one, other))).slice(0, MOST_TEXTS);
  return texts.map((text) => text.length > LONGEST_TEXT ? UNKNOWN : text);
}

export const joined = (directory: string, name: string): string => directory ? absolute(name, directory) : name;

const SAME = "Path PurePath Pathname str String normpath normalize sorted list strip trim with_suffix filter";
const ABSOLUTE = "resolve absolute abspath realpath";
const TEMPORARY = "gettempdir tmpdir mkdtemp mkdtempSync makeTempDirSync TemporaryDirectory";
const LISTINGS = "glob iglob rglob globSync iterdir walk scandir";

export function resultOf({ name = "", owner }: Value, given: readonly Value[], { shell }: Call): Value {
  const args = given.filter(({ key }) => !key), subjects = owner?.texts ? [owner, ...args] : args;
  const path = (parts = subjects) => parts.map(textsOf).reduce((all, next) => combined(all, next, joined), [""]);
  const each = (change: (text: string) => string, parts = subjects.slice(0, 1)) => ({ texts: path(parts).map(change) });
  const variable = (name: string) => ({ texts: [shell.get(name) ?? UNKNOWN] });
  if (name === "require") return { name: textsOf(args[0])[0].replace("node:", "") };
  if (name === "joinpath" || (name === "join" && !owner?.texts)) return { texts: path() };
  if (isAmong(name, SAME)) return { texts: path(owner?.texts ? [owner] : args).map((text) => text || ".") };
  if (isAmong(name, ABSOLUTE)) return each((text) => gapIn(text) ? shell.path(text || ".") : text, subjects);
  if (isAmong(name, LISTINGS)) {
    const texts = name === "glob" || name === "iglob" || name === "globSync"
      ? path()
      : each((top) => `${top}/*${name === "rglob" ? textsOf(args[0])[0] : ""}`).texts;
    return { texts: texts.map(asSomeFiles) };
  }
  if (name === "expanduser" || name === "expand_path") {
    return each((text) => text.replace(/^~/, () => variable("HOME").texts[0]));
  }
  if (name === "dirname") return each(dirName);
  if (name === "basename") return each(baseName);
  if (name === "home" || name === "homedir") return variable("HOME");
  if (isAmong(name, "cwd getcwd pwd")) return variable("PWD");
  if (isAmong(name, TEMPORARY)) {
    return { texts: [`${shell.get("TMPDIR") ?? "/tmp"}/${name.includes("dir") ? "" : UNKNOWN}`] };
  }
  if (name === "getenv" || (name === "get" && owner?.name === "environ")) return variable(textsOf(args[0])[0]);
  if (name === "format" && owner?.texts) {
    return {
      texts: combined(
        owner.texts,
        textsOf(args[0]),
        (text, item) => text.replace("{}", () => item).replace(/\{\w*\}/g, UNKNOWN),
      ),
    };
  }
  return {};
}
