/** Programs whose output a later part of the command may use as a path. @module */

import { childOf } from "../../checkout/paths.ts";
import { sequence } from "../bash/braces.ts";
import type { Call, Model } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import { baseName, dirName } from "../text.ts";

export const PRINTERS: Record<string, Model> = {
  echo,
  printf,
  cat,
  ls,
  mktemp,
  basename,
  seq,
  realpath,
  readlink: realpath,
  du: (call) => measure(call, "\t", (path) => call.isDirectory(path) ? childOf(path, UNKNOWN) : path),
  wc: (call) => measure(call, " "),
  md5sum: (call) => measure(call, "  "),
  sha256sum: (call) => measure(call, "  "),
  pwd: (call) => call.args[0] === "-P" ? call.runs(["realpath", "."]) : printEach(call, [call.shell.cwd]),
  dirname: (call) => printEach(call, new Options(call.args).operands.map(dirName)),
  which: (call) => printEach(call, new Options(call.args).operands),
  printenv: (call) => printEach(call, [call.shell.get(call.args[0] ?? "?") ?? UNKNOWN]),
};

const LONG_LISTING_FIELDS = 8;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", 0: "\n", "\\": "\\" };
/** A NUL byte marks a gap here, so lists that use it as a separator get a newline. */
const unescaped = (text: string) => text.replace(/\\([nt0\\])/g, (_, letter) => ESCAPES[letter]);

function printEach(call: Call, lines: readonly string[]): void {
  call.printsLines(() => lines);
}

/** Prints a figure and then a name for each operand. */
function measure(call: Call, separator: string, nameOf = (path: string) => path): void {
  call.printsLines(() => {
    const lines = new Options(call.args, "-d").operands.map((path) => UNKNOWN + separator + nameOf(path));
    return lines.length ? lines : [UNKNOWN];
  });
}

function echo(call: Call): void {
  const flags = /^-[neE]+$/.test(call.args[0] ?? "") ? call.args[0] : "";
  call.prints(() => {
    const text = call.args.slice(flags ? 1 : 0).join(" ") + (flags.includes("n") ? "" : "\n");
    return flags.includes("e") ? unescaped(text) : text;
  });
}

function printf(call: Call): void {
  const variable = call.args[0] === "-v" ? call.args[1] : undefined;
  const [format = "", ...values] = call.args.slice(variable ? 2 : call.args[0] === "--" ? 1 : 0);
  const text = () => {
    let result = "", used = 0;
    for (let before = -1; used > before && (before < 0 || used < values.length);) {
      before = used;
      result += call.budget.spendText(
        unescaped(format).replace(/%([-+ #.\d]{0,9})([a-z%])/gi, (_, width, kind) => {
          if (kind === "%") return "%";
          const value = values[used++] ?? "";
          return width ? UNKNOWN : call.budget.spendText(value);
        }),
      );
    }
    return result;
  };
  if (variable) call.shell.set(variable, [text()]);
  else call.prints(text);
}

function cat(call: Call): void {
  if (!call.streams.output) return;
  const { operands } = new Options(call.args);
  for (const file of operands.length ? operands : ["-"]) call.prints(call.content(file));
}

function ls(call: Call): void {
  call.printsLines(() => {
    const options = new Options(call.args), paths = options.operands.length ? options.operands : ["."];
    if (options.has("-R -s -i")) return [UNKNOWN];
    const names = paths.flatMap((path) => {
      if (options.has("-d") || !call.isDirectory(path)) return [path];
      const entries = call.disk.list(call.path(path))?.map(({ name }) => name).sort() ?? [UNKNOWN];
      return entries.filter((name) => name[0] !== "." || options.has("-a -A"));
    });
    const directory = paths.length === 1 && !names.includes(paths[0]) ? paths[0] : ".";
    const time = (name: string) => call.disk.stat(call.within(directory).path(name))?.mtime?.getTime() ?? 0;
    if (options.has("-t")) names.sort((one, other) => time(other) - time(one));
    if (options.has("-r")) names.reverse();
    const details = options.has("-l") ? `${UNKNOWN} `.repeat(LONG_LISTING_FIELDS) : "";
    return names.length ? names.map((name) => details + name) : [UNKNOWN];
  });
}

function mktemp(call: Call): void {
  const { disk, shell } = call, options = new Options(call.args, "-p --suffix"), [template] = options.operands;
  const isTemporary = !template || options.has("-t --tmpdir");
  const directory = options.value("-p --tmpdir") ?? (isTemporary ? shell.get("TMPDIR") || "/tmp" : ".");
  const named = template?.startsWith("/") ? template : childOf(directory, template ?? "tmp.XXXXXX");
  const path = call.path(`${named}${disk.freshCount || ""}`); // The count tells one name from the next.
  if (!options.has("-u --dry-run")) {
    call.does("touch", path);
    disk.noteFresh(path);
    if (options.has("-d --directory")) disk.noteDirectory(path);
  }
  printEach(call, [path]);
}

function basename(call: Call): void {
  const options = new Options(call.args, "-s --suffix"), isMany = options.has("-a -s --suffix");
  const suffix = isMany ? options.value("-s --suffix") : options.operands[1];
  const names = options.operands.slice(0, isMany ? undefined : 1).map(baseName);
  printEach(call, names.map((name) => suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name));
}

function seq(call: Call): void {
  const { args } = call, isPlain = args.length > 0 && args.length < 3 && args.every((arg) => /^\d+$/.test(arg));
  call.printsLines(() => isPlain ? sequence(args.length > 1 ? args[0] : "1", args.at(-1)!) : [UNKNOWN]);
}

function realpath(call: Call): void {
  const paths = new Options(call.args, "--relative-to").operands.map((path) => call.path(path));
  call.printsLines(() => paths.map((path) => isKnown(path) ? call.disk.resolve(path) : path));
}
