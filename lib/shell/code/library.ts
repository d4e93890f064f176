/** The parts of standard libraries that give paths: functions, arguments and the environment. @module */

import { asSomeFiles, gapIn, UNKNOWN } from "../gaps.ts";
import type { Shell } from "../shell.ts";
import { baseName, dirName, isAmong } from "../text.ts";
import type { Program } from "./program.ts";
import { operate, textsOf, type Value } from "./values.ts";

const SAME = "Path PurePath Pathname str String normpath normalize sorted list strip trim with_suffix filter";
const ABSOLUTE = "resolve absolute abspath realpath";
const TEMPORARY = "gettempdir tmpdir mkdtemp mkdtempSync makeTempDirSync TemporaryDirectory";

export function resultOf({ name = "", owner }: Value, given: readonly Value[], shell: Shell): Value {
  const args = given.filter(({ key }) => !key), subjects = owner?.texts ? [owner, ...args] : args;
  const path = (parts = subjects) =>
    textsOf(parts.reduce((all, next) => ({ texts: operate("/", all, next) }), { texts: [""] }));
  const each = (change: (text: string) => string, parts = subjects.slice(0, 1)) => ({ texts: path(parts).map(change) });
  const variable = (name: string) => ({ texts: [shell.get(name) ?? UNKNOWN] });
  if (name === "require") return { name: textsOf(args[0])[0].replace("node:", "") };
  if (name === "createRequire") return { name: "require" };
  if (name === "joinpath" || (name === "join" && !owner?.texts)) return { texts: path() };
  if (isAmong(name, SAME)) return { texts: path(owner?.texts ? [owner] : args).map((text) => text || ".") };
  if (isAmong(name, ABSOLUTE)) return each((text) => gapIn(text) ? shell.path(text || ".") : text, subjects);
  if (isAmong(name, "glob iglob globSync")) return each(asSomeFiles, subjects);
  if (isAmong(name, "iterdir walk scandir")) return each((top) => asSomeFiles(`${top}/*`));
  if (name === "rglob") return each((top) => asSomeFiles(`${top}/*${textsOf(args[0])[0]}`));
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
  if (name === "format" && owner?.texts) return { texts: operate("{}", owner, args[0] ?? {}) };
  return {};
}

export function memberOf(owner: Value, name: string, program: Program): Value {
  if (name === "argv" || (name === "args" && owner.name === "Deno")) return { name: "argv", texts: program.args };
  if (owner.name === "env") return elementOf(owner, { texts: [name] }, program);
  if (name === "parent") return { texts: textsOf(owner).map((path) => `${path}/..`) };
  return { name, owner };
}

export function elementOf(owner: Value, index: Value | undefined, { call, language, args, file }: Program): Value {
  const key = index?.texts?.[0] ?? index?.name ?? "";
  if (isAmong(owner.name, "env environ ENV $ENV")) {
    return key === "get" ? { name: "getenv" } : { texts: [call.shell.get(key) ?? UNKNOWN] };
  }
  if (owner.name !== "argv") return {};
  // Python, Node and PHP put the program first, and Node also its script.
  const before = isAmong(language, "perl ruby") ? 0 : language === "javascript" && file ? 2 : 1;
  return { texts: [args[Number(key) - before] ?? UNKNOWN] };
}
