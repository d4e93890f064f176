/**
 * Walks a parsed script. Each step takes a shell and gives the shells it can end in: more than one only where an
 * open condition changed a variable or the directory. A branch is skipped only when it provably does not run.
 *
 * @module
 */

import type { AndOr, Case, CompoundList, If, ParsedScript, Pipeline, Statement } from "unbash";
import { parse } from "unbash";
import { Unparsable } from "../budget.ts";
import { isKnown } from "../gaps.ts";
import { Pattern } from "../pattern.ts";
import { joinShells, type Shell, type Status } from "../shell.ts";
import { Input, type Lazy, type Streams, textOf } from "../streams.ts";
import { testArithmetic } from "./arithmetic.ts";
import { runCommand } from "./command.ts";
import { negated, testExpression } from "./conditions.ts";
import { runCounted, runFor, runWhile } from "./loops.ts";
import { withRedirections } from "./redirections.ts";
import { expandPattern, expandText } from "./words.ts";

type Node = Statement | Statement["command"] | CompoundList;

export function statementsOf(script: ParsedScript | undefined): readonly Statement[] {
  if (!script || script.errors?.length) throw new Unparsable(script?.errors?.[0].message);
  return script.commands;
}

export function parseScript(source: string, shell: Shell): readonly Statement[] {
  return statementsOf(parse(shell.budget.spendText(source)));
}

export function runList(nodes: readonly Node[], shell: Shell, streams: Streams): Shell[] {
  return nodes.reduce((shells, node) => stepEach(shells, (next) => runNode(node, next, streams)), [shell]);
}

/** Runs commands in a copy of `shell`, and then the traps they set. */
export function runSubshell(nodes: readonly Node[], shell: Shell, streams: Streams): Status {
  const ends = runList(nodes, shell.fork().remember({ traps: [] }), streams);
  for (const end of ends) {
    for (const trap of end.memory.traps) runList(parseScript(trap, end), end.fork(), streams);
  }
  return ends.every(({ status }) => status === ends[0].status) ? ends[0].status : "either";
}

/** Takes a step in each shell that is not on its way out. */
export function stepEach(shells: Shell[], step: (shell: Shell) => Shell[]): Shell[] {
  return joinShells(shells.flatMap((shell) => shell.leaving ? [shell] : step(shell)));
}

export function branchOnStatus(
  shells: Shell[],
  onSuccess: (shell: Shell) => Shell[],
  onFailure: (shell: Shell) => Shell[],
): Shell[] {
  return stepEach(shells, (shell) => [
    ...shell.status === "failed" ? [] : onSuccess(shell.fork("ok")),
    ...shell.status === "ok" ? [] : onFailure(shell.fork("failed")),
  ]);
}

const stay = (shell: Shell) => [shell];

export function runNode(node: Node, shell: Shell, streams: Streams): Shell[] {
  const inside = (work: () => Shell[]) => shell.budget.nested(work);
  shell.budget.spend(10);
  switch (node.type) {
    case "Statement":
      if (!node.background) return runNode(node.command, shell, streams);
      runSubshell([node.command], shell, streams);
      return [shell.ending("ok")];
    case "Command":
      return inside(() => runCommand(node, shell, streams));
    case "CompoundList":
      return inside(() => runList(node.commands, shell, streams));
    case "BraceGroup":
      return runNode(node.body, shell, streams);
    case "Subshell":
    case "Coproc":
      return [shell.ending(runSubshell([node.body], shell, streams))];
    case "Redirected":
      return withRedirections(node.redirects, shell, streams, (inner) => runNode(node.command, shell, inner));
    case "Pipeline":
      return runPipeline(node, shell, streams);
    case "AndOr":
      return runAndOr(node, shell, streams);
    case "If":
      return runIf([node, ...node.elif], node.else, shell, streams);
    case "Case":
      return runCase(node, shell, streams);
    case "For":
    case "Select":
      return runFor(node, shell, streams);
    case "While":
      return runWhile(node, shell, streams);
    case "ArithmeticFor":
      return runCounted(node, shell, streams);
    case "Function":
      shell.budget.spend(shell.memory.functions.size);
      return [shell.remember({ functions: new Map(shell.memory.functions).set(node.name.value, node.body) })];
    case "TestCommand":
      return [shell.ending(testExpression(node.expression, shell))];
    case "ArithmeticCommand":
      return [shell.ending(testArithmetic(node.expression, shell))];
  }
}

function runPipeline({ commands, prefixes }: Pipeline, shell: Shell, streams: Streams): Shell[] {
  let ends = [shell], { input } = streams;
  if (commands.length === 1) ends = runNode(commands[0], shell, streams);
  else {
    for (const command of commands) {
      const output: Lazy[] | undefined = command === commands.at(-1) ? streams.output : [];
      const status = runSubshell([command], shell, { input, output });
      shell.status = status === "ok" ? "likely" : status; // With pipefail, an earlier stage can still fail it.
      input = new Input(textOf(output ?? [], shell.budget));
    }
  }
  const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  return isNegated ? ends.map((end) => end.ending(negated(end.status))) : ends;
}

function runAndOr({ commands, operators }: AndOr, shell: Shell, streams: Streams): Shell[] {
  const lastOr = operators.lastIndexOf("||");
  return operators.reduce((shells, operator, index) => {
    const next = (from: Shell) => runNode(commands[index + 1], from, streams);
    if (operator === "||") return branchOnStatus(shells, stay, next);
    return stepEach(shells, (from) => {
      if (from.status !== "likely" || index < lastOr) return branchOnStatus([from], next, stay);
      // Nothing here handles a failure, so `make && cd out; touch x` is followed as its author meant it.
      return next(from).map((end) => end.ending(end.status === "ok" ? "likely" : end.status));
    });
  }, runNode(commands[0], shell, streams));
}

function runIf(
  [arm, ...later]: Pick<If, "clause" | "then">[],
  otherwise: CompoundList | undefined,
  shell: Shell,
  streams: Streams,
): Shell[] {
  if (!arm) return otherwise ? runNode(otherwise, shell, streams) : [shell.ending("ok")];
  const tested = runNode(arm.clause, shell, streams);
  return branchOnStatus(
    tested,
    (from) => runNode(arm.then, from, streams),
    (from) => runIf(later, otherwise, from, streams),
  );
}

function runCase({ word, items }: Case, shell: Shell, streams: Streams): Shell[] {
  const subject = expandText(word, shell), ends: Shell[] = [];
  let fallsThrough = false;
  for (const { pattern, body, terminator } of items) {
    const patterns = pattern.map((each) => expandPattern(each, shell));
    const isOpen: boolean = fallsThrough || ![subject, ...patterns].every(isKnown);
    if (!isOpen && !patterns.some((each) => new Pattern(each, shell.budget).matches(subject))) continue;
    ends.push(...runNode(body, shell.fork(), streams));
    fallsThrough = terminator === ";&" || terminator === ";;&";
    if (!fallsThrough && (!isOpen || patterns.includes("*"))) return joinShells(ends);
  }
  return joinShells([...ends, shell]);
}
