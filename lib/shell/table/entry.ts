/**
 * Reads the table of programs. It is plain text, so loading it costs nothing and only one entry is ever parsed.
 *
 * ```text
 * name alias: -j,--jobs= cd:-C write:-o,--output     options that take a value, and steps that always apply
 *   fmt !--check => rewrite:*|.                      rules: the first whose conditions all hold gives more steps
 *   => maybe:.
 * ```
 *
 * A condition is a list of options of which one is given, or of subcommands of which one comes next, or a `$NAME`
 * that is set; `!` negates it.
 * A step is `verb:target`. The verb is an `Action` or one of `VERBS`. The target is the values of some options, the
 * operands after the subcommands (`*`, `2`, `2+`, `last`) or a path, and `a|b` takes `b` if there is no `a`.
 * `found` is the operands that exist. `ordered` and `words` set the `Syntax`, and `dashes` reads options after `--`.
 * A line that is indented by four continues the one before.
 *
 * @module
 */

import type { Call, Model } from "../call.ts";
import { isKnown, SOME_FILES } from "../gaps.ts";
import type { Action } from "../ledger.ts";
import { Options } from "../options.ts";
import type { Status } from "../shell.ts";
import { dirName, entryOf, isAmong, wordsOf } from "../text.ts";
import { noteWalk } from "../walks.ts";
import { PACKAGE_MANAGERS } from "./packages.ts";
import { SYSTEM } from "./system.ts";
import { TOOLS } from "./tools.ts";
import { VERBS } from "./verbs.ts";

export function modelInTable(name: string): Model | undefined {
  const entry = entryIn(SYSTEM, name) ?? entryIn(PACKAGE_MANAGERS, name) ?? entryIn(TOOLS, name);
  return entry === undefined ? undefined : (call) => followEntry(entry, call);
}

/** The text of the entry for `name`, after its colon. */
function entryIn(table: string, name: string): string | undefined {
  for (let at = table.indexOf(name); name && at >= 0; at = table.indexOf(name, at + 1)) {
    const start = table.lastIndexOf("\n", at) + 1, colon = table.indexOf(":", start);
    if (table[start] === " " || at > colon || !isAmong(name, table.slice(start, colon))) continue;
    let end = table.indexOf("\n", colon);
    while (table[end + 1] === " ") end = table.indexOf("\n", end + 1);
    return table.slice(colon + 1, end);
  }
}

function followEntry(entry: string, outer: Call): Status | void {
  const [header, ...rules] = entry.replaceAll(",\n    ", ",").replaceAll("\n    ", " ").split("\n");
  const traits = wordsOf(header), syntax = { ordered: traits.includes("ordered"), words: traits.includes("words") };
  // An option that is named anywhere but in a condition takes a value.
  const valued = wordsOf([header, ...rules.map((rule) => rule.split("=>")[1])].join(" "), ":|,=").join(" ");
  const args = traits.includes("dashes") ? outer.args.filter((arg) => arg !== "--" && arg[0] !== "+") : outer.args;
  let options = new Options(args, valued, syntax);
  const [steps, skipped] = firstRule(rules, options, outer);
  const allSteps = [...traits.filter((trait) => trait.includes(":")), ...steps].map((step) => step.split(":"));
  let operands = options.operands.slice(skipped);
  if (steps.some((step) => step.startsWith("run:"))) {
    // What follows the name of the inner program is its own.
    const start = options.positions[skipped] ?? outer.args.length;
    [operands, options] = [outer.args.slice(start), new Options(outer.args.slice(0, start), valued, syntax)];
  }
  let call = outer, status: Status | void = undefined;
  for (const [verb, target] of allSteps) {
    const choices = target.split("|").map((choice) => select(choice, options, operands, call));
    const values = choices.find((found) => found.length) ?? [];
    const special = entryOf(VERBS, verb);
    if (verb === "cd") call = call.withinEach(values);
    else if (verb === "rewrite") rewrite(call, values);
    else if (!special) call.does(verb as Action, values);
    else if (values.length) status = special(call, values);
  }
  return status;
}

function rewrite(call: Call, values: readonly string[]): void {
  const paths = values.map((value) => withWildcardsAsGap(value, call));
  // A pattern goes into every directory only if it starts with `**`.
  noteWalk(call, paths.filter((path, at) => isKnown(path) || values[at].startsWith("**", path.length - 1)));
  call.does("rewrite", paths);
}

/** The steps of the first rule that holds, and how many operands were subcommands. */
function firstRule(rules: readonly string[], options: Options, { shell }: Call): [string[], number] {
  for (const rule of rules) {
    const [conditions, steps] = rule.split("=>").map((side) => wordsOf(side));
    let skipped = 0;
    const holds = conditions.every((condition) => {
      const isNegated = condition[0] === "!", names = condition.slice(isNegated ? 1 : 0).replaceAll(",", " ");
      if (names[0] === "-") return options.has(names) !== isNegated;
      if (names[0] === "$") return !!shell.get(names.slice(1)) !== isNegated;
      const next = options.operands[isNegated ? skipped : skipped++];
      return (next !== undefined && (names === "*" || isAmong(next, names))) !== isNegated;
    });
    if (holds) return [steps, skipped];
  }
  return [[], 0];
}

function select(target: string, options: Options, operands: readonly string[], call: Call): readonly string[] {
  if (target[0] === "-") return options.values(target.replaceAll(",", " "));
  if (target === "*") return operands;
  if (target === "found") return operands.filter((path) => isFound(path, call));
  if (target === "last") return operands.slice(-1);
  const position = parseInt(target);
  return position ? operands.slice(position - 1, target.endsWith("+") ? undefined : position) : [target];
}

/** A test runner's `file::name` is found if its file is. */
function isFound(operand: string, call: Call): boolean {
  const path = withWildcardsAsGap(operand.split("::")[0], call);
  return !isKnown(path) || call.exists(path) || (path.includes("/") && call.isDirectory(dirName(path)));
}

/** Formatters and linters expand quoted patterns themselves, and Go's tools expand `...`. */
function withWildcardsAsGap(path: string, call: Call): string {
  const wildcard = path.search(/[*{]|\.\.\.$/);
  return wildcard < 0 || call.exists(path) ? path : path.slice(0, wildcard) + SOME_FILES;
}
