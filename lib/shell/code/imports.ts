/** Code that imports the project's modules, or a library we know nothing of, may write where it runs. @module */

import type { Call } from "../call.ts";
import { isAmong } from "../values.ts";
import type { Language, Token } from "./tokens.ts";

/** Libraries that write only through the functions in `writes.ts`. */
const PYTHON = "os sys re json csv math time datetime random string glob shutil pathlib subprocess collections " +
  "itertools functools operator textwrap pprint hashlib base64 binascii struct io ast tokenize difflib fnmatch stat " +
  "platform sysconfig site uuid secrets statistics decimal fractions typing dataclasses enum copy tempfile socket " +
  "urllib http html xml email configparser tomllib toml yaml sqlite3 zipfile tarfile gzip zlib fileinput unicodedata " +
  "inspect importlib shlex codecs pickle calendar zoneinfo getpass locale contextlib heapq bisect argparse ssl " +
  "logging traceback warnings __future__ filecmp mimetypes ipaddress hmac keyword types abc numbers errno signal " +
  "threading asyncio concurrent queue pwd grp resource bz2 lzma plistlib posixpath graphlib tomli packaging requests httpx numpy pandas";
const NODE = "fs path os util url crypto child_process assert readline zlib http https net events stream buffer " +
  "process module querystring perf_hooks vm tty dns v8 timers yaml js-yaml semver";

/** `call` is in the directory of the code. */
export function hasForeignCode(call: Call, language: Language, tokens: readonly Token[]): boolean {
  const isForeign = language === "python" ? isForeignToPython : isForeignToNode;
  return tokens.some((_, at) => isForeign(call, tokens, at) || loadsCode(tokens, at));
}

function loadsCode(tokens: readonly Token[], at: number): boolean {
  const { kind, text } = tokens[at];
  if (kind !== "name" || tokens[at + 1]?.text !== "(") return false;
  if (text === "require" || text === "import") return tokens[at + 2]?.kind !== "string";
  return isAmong(text, "eval __import__ import_module promisify") || (text === "exec" && tokens[at - 1]?.text !== ".");
}

function isForeignToPython(_: Call, tokens: readonly Token[], at: number): boolean {
  const startsStatement = at === 0 || ";\n:".includes(tokens[at - 1].text);
  if (tokens[at].kind !== "name" || !startsStatement || !isAmong(tokens[at].text, "import from")) return false;
  for (let next = at + 1; next < tokens.length && !/^([;\n]|import)$/.test(tokens[next].text); next++) {
    if ((next === at + 1 || tokens[next - 1].text === ",") && !isAmong(tokens[next].text, PYTHON)) return true;
  }
  return false;
}

function isForeignToNode(call: Call, tokens: readonly Token[], at: number): boolean {
  const { kind, text } = tokens[at], keyword = tokens[at - (tokens[at - 1]?.text === "(" ? 2 : 1)];
  if (kind !== "string" || keyword?.kind !== "name" || !isAmong(keyword.text, "require import from")) return false;
  if (text.endsWith(".json") || text.startsWith("node:") || isAmong(text.split("/")[0], NODE)) return false;
  // A module of the project's that imports nothing has no way to reach the disk.
  const file = ["", ".js", "/index.js"].map((ending) => text + ending).find((path) =>
    call.disk.stat(call.path(path))?.isFile
  );
  return !file || /\b(require|import|Deno|Bun|fs)\b|^\W$/.test(call.content(file)());
}
