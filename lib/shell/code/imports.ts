/** Code that imports the project's modules, or a library we know nothing of, may write where it runs. @module */

import type { Call } from "../call.ts";
import { isKnown } from "../gaps.ts";
import { dirName, isAmong } from "../text.ts";
import type { Program } from "./program.ts";
import type { Token } from "./tokens.ts";
import { type Invocation, textsOf, type Value } from "./values.ts";

/** Libraries that write only through the functions in `writes.ts`. */
const PYTHON = "os sys re json csv math time datetime random string glob shutil pathlib subprocess collections " +
  "itertools functools operator textwrap pprint hashlib base64 binascii struct io ast tokenize difflib fnmatch stat " +
  "platform sysconfig site uuid secrets statistics decimal fractions typing dataclasses enum copy tempfile socket " +
  "urllib http html xml email configparser tomllib toml yaml sqlite3 zipfile tarfile gzip zlib fileinput unicodedata " +
  "inspect importlib shlex codecs pickle calendar zoneinfo getpass locale contextlib heapq bisect argparse ssl " +
  "logging traceback warnings __future__ filecmp mimetypes ipaddress hmac keyword types abc numbers errno signal " +
  "threading asyncio concurrent queue pwd grp resource bz2 lzma plistlib posixpath graphlib tomli packaging " +
  "requests httpx numpy pandas";
const NODE = "fs path os util url crypto child_process assert readline zlib http https net events stream buffer " +
  "process module querystring perf_hooks vm tty dns v8 timers yaml js-yaml semver";

const RUBY = "json fileutils pathname csv set time date";

/** Where an imported module comes from. A `harmless` one writes only in ways that we see. */
type Origin = "harmless" | "installed" | "project";

export function runsForeignCode(program: Program, tokens: readonly Token[], calls: readonly Invocation[]): boolean {
  const { language, file } = program, call = program.call.within(file && dirName(file));
  if (calls.some(({ callee }) => evaluates(callee))) return true;
  const origins = language === "python"
    ? pythonImports(tokens).map((name) => originInPython(call, name))
    : otherImports(tokens, calls).map((name) => originOf(call, name));
  // To print an installed library's version runs nothing of it. A template string can be a call too.
  const onlyLooks = isAmong(language, "python javascript") && !tokens.some(({ holes }) => holes) &&
    calls.every(({ callee }) => isAmong(callee.name, "print log require"));
  return origins.includes("project") || (origins.includes("installed") && !onlyLooks);
}

function evaluates({ name, owner }: Value): boolean {
  return isAmong(name, "eval __import__ import_module promisify") || (name === "exec" && !owner);
}

function pythonImports(tokens: readonly Token[]): string[] {
  const names: string[] = [];
  let isListing = false, previous = "\n";
  for (const { kind, text } of tokens) {
    if (isListing && isAmong(previous, "import from ,")) names.push(text);
    if (isAmong(text, "; \n import from")) isListing = kind === "name" && isAmong(previous, "; \n :");
    previous = text;
  }
  return names;
}

function originInPython(call: Call, name: string): Origin {
  if (isAmong(name, PYTHON)) return "harmless";
  return [`${name}.py`, name, `src/${name}`].some((path) => call.exists(path)) ? "project" : "installed";
}

function otherImports(tokens: readonly Token[], calls: readonly Invocation[]): string[] {
  const loaders = "require import from";
  const declared = tokens.filter(({ kind }, at) => kind === "string" && isAmong(tokens[at - 1]?.text, loaders));
  const called = calls.filter(({ callee }) => isAmong(callee.name, "require import"));
  return [...declared.map(({ text }) => text), ...called.flatMap(({ args }) => textsOf(args[0]))];
}

function originOf(call: Call, name: string): Origin {
  const [top] = name.split("/", 1);
  if (name.endsWith(".json") || name.startsWith("node:") || isAmong(top, `${NODE} ${RUBY}`)) return "harmless";
  if (isKnown(name) && top !== "" && top[0] !== ".") return "installed";
  // A module of the project's that imports nothing has no way to reach the disk.
  const file = [`${name}.js`, name, `${name}/index.js`].find((path) => call.disk.stat(call.path(path))?.isFile);
  return file && !/\b(require|import|Deno|Bun|fs)\b|^\W$/.test(call.content(file)()) ? "harmless" : "project";
}
