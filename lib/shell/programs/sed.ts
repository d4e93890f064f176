/** `sed`: the files that it edits or writes, and the lines that a simple script prints. @module */

import type { Budget } from "../budget.ts";
import type { Call } from "../call.ts";
import { UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import { regexOf } from "../regex.ts";
import { printFiltered } from "./filters.ts";

/** Longer scripts are read only this far. */
const MOST_READ = 4000;
const PART = String.raw`(?:\\.|(?!\k<mark>)[^\\\n])*`;
const COMMAND = String.raw`(?<address>(?:[\d$,~+! ]|\/(?:\\.|[^\\/\n])*\/)*)` +
  String.raw`(?:[sy](?<mark>[^\w\s\\])(?<from>${PART})\k<mark>(?<to>${PART})\k<mark>(?<flags>[gpiI\d]*)` +
  String.raw`|[wW] +(?<file>.+)|(?<other>[aic]\\\n.*|[aic#r].*|[^;\n])|[;\n]|$)`;

type Command = Partial<Record<"address" | "from" | "to" | "flags" | "file" | "other", string>>;

export function sed(call: Call): void {
  // BSD's -i takes its suffix as the next word, if a script and a file still follow.
  const isSuffix = (arg: string, at: number) =>
    call.args.length > 3 && (!arg || arg[0] === ".") && /^-\w*i (\.\w+)?$/.test(`${call.args[at - 1]} ${arg}`);
  const args = call.args.filter((arg, at) => !isSuffix(arg, at));
  const options = new Options(args, "-e --expression -f --file -l", { attached: "-i" });
  const isInline = !options.has("-e --expression -f --file"), files = options.operands.slice(isInline ? 1 : 0);
  const script = (isInline ? options.operands.slice(0, 1) : options.values("-e --expression")).join("\n");
  const commands = (): Command[] =>
    [...script.slice(0, MOST_READ).matchAll(new RegExp(COMMAND, "g"))].map(({ groups }) => groups!)
      .filter(({ mark, file, other }) => mark ?? file ?? other);
  if (options.has("-i --in-place")) call.does(options.has("--follow-symlinks") ? "write" : "replace", files);
  else printFiltered(call, files, (lines) => script ? printed(commands(), lines, options, call.budget) : [UNKNOWN]);
  if (script.toLowerCase().includes("w ")) call.does("write", commands().flatMap(({ file }) => file ?? []));
}

function printed(commands: readonly Command[], lines: readonly string[], options: Options, budget: Budget): string[] {
  const output: string[] = [], isExtended = options.has("-E -r --regexp-extended");
  const regex = (source: string, flags = "") => regexOf(source, isExtended, flags.replace(/[^gi]/g, ""), budget);
  for (const [position, original] of lines.entries()) {
    let line: string | undefined = original;
    for (const { address = "", from, to = "", flags = "", other } of commands) {
      if (line === undefined) break;
      budget.spend(100);
      const [, number, pattern] = /^ *(?:(\d+)|\/([^,]*)\/)? *$/.exec(address) ?? [undefined];
      const isAddressed = number ? +number === position + 1 : pattern ? regex(pattern)(line)?.test(line) : true;
      const expression: RegExp | undefined = from === undefined ? undefined : regex(from, flags)(line);
      const isFollowed = (number ?? pattern ?? !address.trim()) && (expression || other === "p" || other === "d");
      if (!isFollowed || isAddressed === undefined) return [UNKNOWN];
      if (!isAddressed || (expression && line.search(expression) < 0)) continue;
      if (expression) line = budget.spendText(line.replace(expression, replacement(to)));
      if (other === "p" || flags.includes("p")) output.push(line);
      if (other === "d") line = undefined;
    }
    if (line !== undefined && !options.has("-n --quiet --silent")) output.push(line);
  }
  return output;
}

function replacement(text: string): string {
  return text.replace(/\\(\d)|\\(.)|[&$]/g, (all, group, plain) => group ? `$${group}` : plain ?? `$${all}`);
}
