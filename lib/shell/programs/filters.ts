/** Programs that pass lines on. Where the lines that they keep cannot be worked out, they keep them all. @module */

import { sequence } from "../bash/braces.ts";
import type { Call, Model } from "../call.ts";
import { isKnown, SOME_FILES, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import { regexOf } from "../regex.ts";
import type { Status } from "../shell.ts";
import { once } from "../streams.ts";
import { linesOf } from "../text.ts";
import { noteWalk } from "../walks.ts";

export const FILTERS: Record<string, Model> = {
  head: keepEnd,
  tail: keepEnd,
  sort,
  tac: (call) => printFiltered(call, new Options(call.args).operands, (lines) => lines.reverse()),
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
export function printFiltered(
  call: Call,
  files: readonly string[],
  change: (lines: string[]) => readonly string[],
): void {
  if (!call.streams.output) return;
  const texts = (files.length ? files : ["-"]).map((file) => call.content(file));
  call.printsLines(() => change(texts.flatMap((text) => linesOf(text()))));
}

function keepEnd(call: Call): void {
  const options = new Options(call.args.map((arg) => arg.replace(/^-(?=\d)/, "-n")), "-n --lines -c --bytes");
  const count = options.value("-n --lines") ?? "10";
  printFiltered(call, options.operands, (lines) => {
    if (options.has("-c --bytes")) return [UNKNOWN];
    if (lines.some((line) => line[0] === UNKNOWN || line.includes(SOME_FILES)) || !/^\+?\d+$/.test(count)) return lines;
    return call.name === "head" ? lines.slice(0, +count) : lines.slice(count[0] === "+" ? +count - 1 : -count);
  });
}

function sort(call: Call): void {
  const options = new Options(call.args, "-k --key -t --field-separator -S -T -o --output");
  call.does("write", options.value("-o --output"));
  printFiltered(call, options.operands, (lines) => options.has("-r") ? lines.sort().reverse() : lines.sort());
}

function uniq(call: Call): void {
  const options = new Options(call.args, "-f -s -w");
  call.does("write", options.operands[1]);
  printFiltered(call, options.operands.slice(0, 1), (lines) => options.has("-c") ? [UNKNOWN] : lines);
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
  printFiltered(call, options.operands, (lines) => lines.map((line) => field && pick(line) || UNKNOWN));
}

function tr(call: Call): void {
  const options = new Options(call.args), sets = options.operands;
  if (sets.every((set) => /^(\\[n0r]|\s)$/.test(set))) return printFiltered(call, [], (lines) => lines);
  const [from, to = ""] = sets.map((set) =>
    set.slice(0, 100).replace("[:upper:]", "A-Z").replace("[:lower:]", "a-z")
      .replace(/([a-z])-([a-z])|(\d)-(\d)/gi, (range) => sequence(range[0], range[2]).join(""))
  );
  const isPlain = !options.has("-c -C -s") && !/[\\[]/.test(from + to);
  const change = (letter: string) => from.includes(letter) ? to[from.indexOf(letter)] ?? to.slice(-1) : letter;
  printFiltered(call, [], (lines) => isPlain ? lines.map((line) => line.replace(/./g, change)) : [UNKNOWN]);
}

function grep(call: Call): Status {
  if (!call.streams.output) return "either";
  const isRecursive = !call.name.endsWith("grep");
  const valued = "-e --regexp -f --file -m -A -B -C --include --exclude --exclude-dir" +
    (isRecursive ? " -g --glob -t --type -T --type-not -r -j --max-depth" : "");
  const options = new Options(call.args, valued), hasPattern = !options.has("-e --regexp -f --file --files");
  const paths = options.operands.slice(hasPattern ? 1 : 0);
  const searched = () => {
    const roots = paths.length ? paths : ["."];
    noteWalk(call, roots);
    return roots;
  };
  if (options.has("-l -L --files --files-with-matches --files-without-match")) {
    call.printsLines(() => searched().map((path) => call.someFilesAt(path)));
  } else if (
    options.has("-r -R -H") || paths.length > 1 || (isRecursive && paths.length && call.isDirectory(paths[0]))
  ) {
    const lineOf = (path: string) => options.has("-h") ? UNKNOWN : `${call.someFilesAt(path)}:${UNKNOWN}`;
    call.printsLines(() => searched().map(lineOf));
  } else if (options.has("-c -n -q -f -A -B -C")) call.printsLines(() => [UNKNOWN]);
  else {
    const patterns = hasPattern ? options.operands.slice(0, 1) : options.values("-e --regexp");
    printFiltered(call, paths, (lines) => matching(call, options, patterns, lines));
  }
  return "either";
}

function matching(call: Call, options: Options, patterns: readonly string[], lines: readonly string[]): string[] {
  const isFixed = options.has("-F") || call.name === "fgrep", isExtended = options.has("-E -P") || call.name !== "grep";
  const either = patterns.map((pattern) => isFixed ? pattern.replace(/[^\w\s]/g, "[$&]") : pattern)
    .map((pattern) => options.has("-x") ? `^${pattern}$` : options.has("-w") ? `\\b${pattern}\\b` : pattern)
    .join(isExtended ? "|" : "\\|");
  const regex = regexOf(either, isExtended, options.has("-i") ? "i" : "", call.budget);
  return lines.flatMap((line) => {
    const expression = isKnown(line + either) ? regex(line) : undefined, found = expression?.exec(line);
    if (options.has("-o")) return expression ? found?.[0] ?? [] : UNKNOWN;
    return !expression || !found === options.has("-v") ? line : [];
  });
}
