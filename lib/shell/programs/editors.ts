/** Programs that take a script which may write: stream editors, line editors and SQLite. @module */

import type { Call, Model } from "../call.ts";
import { Options } from "../options.ts";
import { isKnown, UNKNOWN, wordsOf } from "../values.ts";
import { filters, plainExpression } from "./filters.ts";

export const EDITORS: Record<string, Model> = {
  sed,
  awk,
  gawk: awk,
  mawk: awk,
  nawk: awk,
  ed: edit,
  ex: edit,
  vi: edit,
  vim: edit,
  nvim: edit,
  sqlite,
  duckdb: sqlite,
};

/** Longer scripts are searched only this far. */
const MOST_SEARCHED = 4000;

function sed(call: Call): void {
  // BSD's -i takes its suffix as the next word.
  const args = call.args.filter((arg, at) => !(/^-\w*i$/.test(call.args[at - 1] ?? "") && /^(\.\w+)?$/.test(arg)));
  const options = new Options(args, "-e --expression -f --file -l", { attached: "-i" });
  const isInline = !options.has("-e --expression -f --file"), files = options.operands.slice(isInline ? 1 : 0);
  const script = (isInline ? options.operands.slice(0, 1) : options.values("-e --expression")).join("\n");
  if (options.has("-i --in-place")) call.does(options.has("--follow-symlinks") ? "write" : "replace", files);
  else filters(call, files, (lines) => lines.map(substitution(script)));
  if (!/[wW] /.test(script)) return;
  // With the texts of substitutions, addresses and insertions gone, any w that is left is a command.
  const pieces =
    /[sy]([^\w\s\\])(?:\\.|(?!\1)[^\\\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*|\/(?:\\.|[^\\/\n])*\/|[aic]\\\n.*|[aic#].*|[wW] +(.+)/g;
  for (const [, , file] of script.slice(0, MOST_SEARCHED).matchAll(pieces)) call.does("write", file);
}

function substitution(script: string): (line: string) => string {
  const [command, from, to, flags, ...more] = script.split(script[1] ?? "/");
  const expression = command === "s" && flags !== undefined && !more.length && !/[\\&]/.test(to) && to.length < 1024 &&
    plainExpression(from);
  return (line) => expression ? line.replace(expression, () => to) : UNKNOWN;
}

function awk(call: Call): void {
  const options = new Options(call.args, "-F -v --assign -f --file -e --source -i --include", { ordered: true });
  const isInline = !options.has("-f --file -e --source"), rest = options.operands.slice(isInline ? 1 : 0);
  const sources = [
    ...options.values("-e --source"),
    ...options.values("-f --file").map((file) => call.content(file)()),
  ];
  const program = (isInline ? options.operands[0] ?? "" : sources.join("\n")).slice(0, MOST_SEARCHED);
  const isAssignment = (word: string) => /^\w+=/.test(word), files = rest.filter((word) => !isAssignment(word));
  if (options.values("-i --include").includes("inplace")) call.does("replace", files);
  const variables = new Map([["FILENAME", files[0] ?? UNKNOWN]]);
  for (const pair of [...options.values("-v --assign"), ...rest.filter(isAssignment)]) {
    variables.set(pair.split("=", 1)[0], pair.slice(pair.indexOf("=") + 1));
  }
  followAwk(call, program, variables);
  const field = /\{\s*print \$(\d)[;\s]*\}\s*$/.exec(program)?.[1], separator = options.value("-F");
  const pick = (line: string) =>
    field === "0" ? line : (separator ? line.split(separator) : wordsOf(line))[+field! - 1];
  filters(call, files, (lines) => lines.map((line) => field && pick(line) || UNKNOWN));
}

/** Follows redirected output, pipes and `system`. */
function followAwk(call: Call, program: string, variables: Map<string, string>): void {
  const tokens =
    program.match(/"(?:\\.|[^"\\])*"?|(?<=(?:^|[(,~!&|;}\n]) ?)\/(?:\\.|[^\\/\n])*\/|\$?\w+|[>|=]{1,2}|\S|\n/g) ?? [];
  const valueAt = (start: number) => {
    let text = "";
    for (let at = start; at < tokens.length && !";})\n,".includes(tokens[at]); at++) {
      const token = tokens[at];
      if (token !== "(") text += token[0] === '"' ? token.slice(1, -1) : variables.get(token) ?? UNKNOWN;
    }
    return call.disk.budget.spendText(text);
  };
  let depth: number | undefined; // How deep in parentheses we are, while in a print statement.
  for (const [at, token] of tokens.entries()) {
    if (token === "print" || token === "printf") depth = 0;
    else if (";}\n".includes(token)) depth = undefined;
    else if (token === "=") variables.set(tokens[at - 1], valueAt(at + 1));
    else if (token === "system") call.runsFragment(valueAt(at + 1));
    else if (depth !== undefined && "()".includes(token)) depth += token === "(" ? 1 : -1;
    else if (depth === 0 && token[0] === ">") call.does("write", valueAt(at + 1));
    else if (depth === 0 && token === "|") call.runsFragment(valueAt(at + 1));
  }
}

function edit(call: Call): void {
  const args = call.args.flatMap((arg) => arg[0] === "+" ? ["-c", arg.slice(1)] : [arg]);
  const options = new Options(args, "-c --cmd -u -S -i -p"), isBatch = call.name[0] === "e" || options.has("-e -E");
  const commands = options.values("-c --cmd"),
    script = commands.length || !isBatch ? commands.join("\n") : call.input();
  const saves = [...script.matchAll(/(?:^|\|)[:,% ]{0,3}(?:wq?a?|x|write|update)!?(?: +([^\s|]+))?(?= ?$| ?\|)/gm)];
  for (const [, file] of saves) call.does("write", file ?? options.operands);
  if (!saves.length && (!script || !isKnown(script)) && !options.has("-R")) call.does("write", options.operands);
}

function sqlite(call: Call): void {
  const options = new Options(call.args, "-cmd -separator -newline -nullvalue -init", { words: true });
  const [database = ":memory:", ...statements] = options.operands;
  const script = statements.length ? statements.join("\n") : call.input();
  for (const [, file] of script.matchAll(/^\.(?:output|once|backup|save) +['"]?([^'"\n]+)/gm)) call.does("write", file);
  const changes = /\b(insert|update|delete|create|drop|alter|replace|vacuum|reindex|analyze|import|read|restore)\b/i;
  if (database === ":memory:" || options.has("-readonly --readonly")) return;
  if (changes.test(script) || !isKnown(script) || !call.exists(database)) call.does("write", database);
}
