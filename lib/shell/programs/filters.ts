/** Programs that pass lines on. Where the lines that they keep cannot be worked out, they keep them all. @module */

import { childOf } from "../../checkout/paths.ts";
import type { Call, Model } from "../call.ts";
import { Options } from "../options.ts";
import type { Status } from "../state.ts";
import { isKnown, linesOf, once, SOME_FILES, UNKNOWN } from "../values.ts";

export const FILTERS: Record<string, Model> = {
  head: keepEnd,
  tail: keepEnd,
  sort,
  uniq,
  tee,
  cut,
  tr,
  grep,
  egrep: grep,
  fgrep: grep,
  rg: grep,
  ag: grep,
};

/** Prints what `change` makes of the lines of some files, or of standard input. */
export function filters(call: Call, files: readonly string[], change: (lines: string[]) => readonly string[]): void {
  if (!call.streams.output) return;
  const texts = (files.length ? files : ["-"]).map((file) => call.content(file));
  call.printsLines(() => change(texts.flatMap((text) => linesOf(text()))));
}

/** A regular expression with no repeats, groups or classes, which means the same in every dialect and cannot hang. */
export function plainExpression(source: string, flags = ""): RegExp | undefined {
  return source.length < 200 && /^(?:[\w\s/.^$,:=@~#-]|\\[./])+$/.test(source) ? new RegExp(source, flags) : undefined;
}

function keepEnd(call: Call): void {
  const options = new Options(call.args.map((arg) => arg.replace(/^-(?=\d)/, "-n")), "-n --lines -c --bytes");
  const count = options.value("-n --lines") ?? "10";
  filters(call, options.operands, (lines) => {
    if (options.has("-c --bytes")) return [UNKNOWN];
    if (lines.some((line) => line === UNKNOWN || line.includes(SOME_FILES)) || !/^\+?\d+$/.test(count)) return lines;
    return call.name === "head" ? lines.slice(0, +count) : lines.slice(count[0] === "+" ? +count - 1 : -count);
  });
}

function sort(call: Call): void {
  const options = new Options(call.args, "-k --key -t --field-separator -S -T -o --output");
  call.does("write", options.value("-o --output"));
  filters(call, options.operands, (lines) => options.has("-r") ? lines.sort().reverse() : lines.sort());
}

function uniq(call: Call): void {
  const options = new Options(call.args, "-f -s -w");
  call.does("write", options.operands[1]);
  filters(call, options.operands.slice(0, 1), (lines) => options.has("-c") ? [UNKNOWN] : lines);
}

function tee(call: Call): void {
  const options = new Options(call.args), text = once(() => call.input());
  call.does("write", options.operands);
  if (!options.has("-a --append")) options.operands.forEach((file) => call.disk.noteContent(call.path(file), text));
  call.prints(text);
}

function cut(call: Call): void {
  const options = new Options(call.args, "-d --delimiter -f --fields -c -b");
  const [, field, onward] = /^(\d+)(-?)$/.exec(options.value("-f --fields") ?? "") ?? [];
  const delimiter = options.value("-d --delimiter") ?? "\t";
  const pick = (line: string) => line.split(delimiter).slice(+field - 1, onward ? undefined : +field).join(delimiter);
  filters(call, options.operands, (lines) => lines.map((line) => field && pick(line) || UNKNOWN));
}

function tr(call: Call): void {
  const isSeparators = call.args.every((arg) => /^(-d|\\[n0r]|\s)$/.test(arg));
  filters(call, [], (lines) => isSeparators ? lines : [UNKNOWN]);
}

function grep(call: Call): Status {
  if (!call.streams.output) return "either";
  const isRecursive = !call.name.endsWith("grep");
  const valued = "-e --regexp -f --file -m -A -B -C --include --exclude --exclude-dir" +
    (isRecursive ? " -g --glob -t --type -T --type-not -r -j --max-depth" : "");
  const options = new Options(call.args, valued), hasPattern = !options.has("-e --regexp -f --file --files");
  const paths = options.operands.slice(hasPattern ? 1 : 0);
  const expression = hasPattern ? plainExpression(options.operands[0] ?? "", options.has("-i") ? "i" : "") : undefined;
  if (options.has("-l -L --files --files-with-matches --files-without-match")) {
    call.printsLines(() => (paths.length ? paths : ["."]).map((path) => someFilesOf(call, path)));
  } else if (options.has("-c -o -n -q -r -R") || paths.length > 1) call.printsLines(() => [UNKNOWN]);
  else {
    const keeps = (line: string) => !expression || !isKnown(line) || expression.test(line) !== options.has("-v");
    filters(call, paths, (lines) => lines.filter(keeps));
  }
  return "either";
}

export function someFilesOf(call: Call, path: string): string {
  return call.isDirectory(path) ? childOf(path, SOME_FILES) : path;
}
