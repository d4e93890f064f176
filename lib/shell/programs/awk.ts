/** `awk`: where its program sends output, what it runs, and the lines that a simple program prints. @module */

import type { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import { regexOf } from "../regex.ts";
import { splitAtEquals, wordsOf } from "../text.ts";
import { printFiltered } from "./filters.ts";

/** Longer programs are read only this far. */
const MOST_READ = 4000;

export function awk(call: Call): void {
  const options = new Options(call.args, "-F -v --assign -f --file -e --source -i --include", { ordered: true });
  const isInline = !options.has("-f --file -e --source"), rest = options.operands.slice(isInline ? 1 : 0);
  const sources = [
    ...options.values("-e --source"),
    ...options.values("-f --file").map((file) => call.content(file)()),
  ];
  const program = (isInline ? options.operands[0] ?? "" : sources.join("\n")).slice(0, MOST_READ);
  const isAssignment = (word: string) => /^\w+=/.test(word), files = rest.filter((word) => !isAssignment(word));
  if (options.values("-i --include").includes("inplace")) call.does("replace", files);
  const variables = new Map([["FILENAME", files[0] ?? UNKNOWN]]);
  const assignments = [...options.values("-v --assign"), ...rest.filter(isAssignment)];
  for (const [name, value = ""] of assignments.map(splitAtEquals)) variables.set(name, value);
  const withEnvironment = program.replace(/ENVIRON\["(\w+)"\]/g, (_, name) => `"${call.shell.get(name) ?? UNKNOWN}"`);
  followAwk(call, withEnvironment.slice(0, MOST_READ), variables);
  printFiltered(call, files, (lines) => printed(call, program, options.value("-F"), lines));
}

/** Understands a program that prints fields and texts, of all lines or of those that a pattern or a number picks. */
function printed(call: Call, program: string, separator: string | undefined, lines: readonly string[]): string[] {
  const shape = /^(?:\/(.*)\/|NR ?== ?(\d+)|[^{]*) ?\{ ?print ((?:\$(?:\d|NF)|"[^"\\]*"|[ ,])+)(; ?exit)?[; ]*\}$/;
  const [, pattern = "", number, items, exits] = shape.exec(program.trim().slice(0, 200)) ?? [];
  if (!items) return [UNKNOWN];
  const regex = regexOf(pattern, true, "", call.budget);
  const isKept = (line: string, at: number) =>
    number ? at + 1 === +number : !isKnown(line) || (regex(line)?.test(line) ?? true);
  return lines.filter(isKept).slice(0, exits ? 1 : undefined).map((line) => {
    const fields = [line, ...separator ? line.split(separator) : wordsOf(line)];
    return items.replace(/\$(\d|NF)|"([^"]*)"|[ ,]/g, (item, field, text) => {
      if (field) return call.budget.spendText(fields.at(field === "NF" ? -1 : +field) ?? UNKNOWN);
      return text ?? (item === "," ? " " : "");
    });
  });
}

/** Follows redirected output, pipes and `system`. */
function followAwk(call: Call, program: string, variables: Map<string, string>): void {
  const tokens =
    program.match(/"(?:\\.|[^"\\])*"?|(?<=(?:^|[(,~!&|;}\n]) ?)\/(?:\\.|[^\\/\n])*\/|\$?\w+|[>|=]{1,2}|\S|\n/g) ?? [];
  const valueAt = (start: number) => {
    let text = "";
    for (let at = start; at < tokens.length && !";})\n,".includes(tokens[at]); at++) {
      const token = tokens[at];
      if (token === "sprintf") return text + (tokens[at + 2] ?? "").slice(1, -1).replace(/%[-\d.]*\w/g, UNKNOWN);
      if (token !== "(") text += token[0] === '"' ? token.slice(1, -1) : variables.get(token) ?? UNKNOWN;
    }
    return call.budget.spendText(text);
  };
  let depth: number | undefined; // How deep in parentheses we are, while in a print statement.
  for (const [at, token] of tokens.entries()) {
    if (token === "print" || token === "printf") depth = 0;
    else if (";}\n".includes(token)) depth = undefined;
    else if (token === "=") variables.set(tokens[at - 1], valueAt(at + 1));
    else if (token === "getline" && tokens[at - 1] === "|" && tokens[at - 2]?.[0] === '"') {
      call.runsFragment(tokens[at - 2].slice(1, -1));
    } else if (token === "system") call.runsFragment(valueAt(at + 1));
    else if (depth !== undefined && "()".includes(token)) depth += token === "(" ? 1 : -1;
    else if (depth === 0 && token[0] === ">") call.does("write", valueAt(at + 1));
    else if (depth === 0 && token === "|") call.runsFragment(valueAt(at + 1));
  }
}
