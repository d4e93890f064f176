/** Programs that take a script which may write: stream editors, line editors and SQLite. @module */

import type { Call, Model } from "../call.ts";
import { isKnown } from "../gaps.ts";
import { Options } from "../options.ts";
import { awk } from "./awk.ts";
import { sed } from "./sed.ts";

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

function edit(call: Call): void {
  const args = call.args.flatMap((arg) => arg[0] === "+" ? ["-c", arg.slice(1)] : [arg]);
  const options = new Options(args, "-c --cmd -u -S -i -p"), isBatch = call.name[0] === "e" || options.has("-e -E");
  const commands = options.values("-c --cmd");
  const script = commands.length || !isBatch ? commands.join("\n") : call.input();
  const saves = [...script.matchAll(/(?:^|\|)[:,% ]{0,3}(?:wq?a?|x|write|update)!?(?: +([^\s|]+))?(?= ?$| ?\|)/gm)];
  for (const [, file] of saves) call.does("write", file ?? options.operands);
  if (!saves.length && (!script || !isKnown(script)) && !options.has("-R")) call.does("write", options.operands);
}

function sqlite(call: Call): void {
  const options = new Options(call.args, "-cmd -separator -newline -nullvalue -init", { words: true });
  const [name = ":memory:", ...statements] = options.operands;
  const [database, query] = name.replace(/^file:/, "").split("?");
  const script = [...options.values("-cmd"), ...statements.length ? statements : [call.input()]].join("\n");
  for (const [, file] of script.matchAll(/^\.(?:output|once|backup|save) +['"]?([^'"\n]+)/gm)) call.does("write", file);
  const changes = /\b(insert|update|delete|create|drop|alter|replace into|vacuum|reindex|analyze)\b/i.test(script) ||
    /\b(journal_mode ?= ?\w+|import|read|restore)\b/i.test(script);
  if (database === ":memory:" || options.has("-readonly --readonly") || query?.includes("mode=ro")) return;
  if (changes || !isKnown(script) || !call.exists(database)) call.does("write", database);
}
