/** One simple command: its assignments, redirections and words, and then the function, builtin or program. @module */

import type { Assignment, Command } from "unbash";
import { Call } from "../call.ts";
import { UNKNOWN } from "../gaps.ts";
import { ignoresArguments, runProgram } from "../programs/dispatch.ts";
import type { Shell } from "../shell.ts";
import type { Streams } from "../streams.ts";
import { entryOf, isAmong } from "../text.ts";
import { BUILTINS, noteDeclaration } from "./builtins.ts";
import { runNode } from "./interpret.ts";
import { resumeAfter } from "./loops.ts";
import { withRedirections } from "./redirections.ts";
import { expandText, expandWord, followSubstitutions } from "./words.ts";

export function runCommand(node: Command, shell: Shell, streams: Streams): Shell[] {
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const words = node.name ? expandWord(node.name, shell) : [];
  const isBare = words.length === 1 && !shell.memory.functions.has(words[0]);
  const isRead = !!streams.output || node.redirects.length > 0;
  for (const argument of node.args) {
    if (argument.type === "Assignment") declareArgument(argument, words, shell);
    // Sparing `wc -l $(find …)` its walk of the disk keeps the commonest commands quick.
    else if (isBare && ignoresArguments(words[0], isRead)) followSubstitutions(argument, shell);
    else for (const word of expandWord(argument, shell)) words.push(word);
  }
  return withRedirections(node.redirects, shell, streams, (inner) => {
    const before = assignments.map(({ name }) => [name, shell.memory.variables.get(name)] as const);
    for (const assignment of assignments) assign(assignment, shell);
    if (!node.name && !assignments.length) inner.output?.push(() => inner.input.rest()); // As in $(<file).
    if (!words.length) return [shell.ending(assignments.some(({ text }) => /[`(]/.test(text)) ? "likely" : "ok")];
    const ends = invoke(new Call(words, shell, inner));
    for (const end of ends) {
      end.lastWord = words.length > node.args.length ? words.at(-1)! : UNKNOWN;
      for (const [name, elements] of before) end.set(name, elements);
    }
    return ends;
  });
}

/** Runs a call in its own shell, where a function or builtin can change the directory and variables. */
export function invoke(call: Call, findsFunctions = true): Shell[] {
  const { shell, program, args, streams } = call;
  shell.budget.spendCommand();
  const body = findsFunctions && shell.memory.functions.get(program);
  if (!body) {
    const builtin = entryOf(BUILTINS, program);
    if (builtin) return builtin(call) ?? [shell];
    return [shell.ending(runProgram(call))];
  }
  const { parameters, hidden } = shell.memory;
  shell.remember({ parameters: [parameters[0], ...args], hidden: new Map() });
  return resumeAfter("return", runNode(body, shell, streams)).map((end) => {
    for (const [name, elements] of end.memory.hidden) end.set(name, elements);
    return end.remember({ parameters, hidden });
  });
}

function declareArgument(argument: Assignment, words: string[], shell: Shell): void {
  if (argument.value.type === "Word" && !isAmong(words[0], "export local declare typeset readonly")) {
    words.push(`${argument.name}=${expandText(argument.value, shell)}`);
    return;
  }
  noteDeclaration(words[0], argument.name, shell);
  assign(argument, shell);
}

function assign({ name, value, append, index }: Assignment, shell: Shell): void {
  if (value.type === "Word") {
    const key = index ? expandText(index, shell) : "0";
    const text = (append && shell.element(name, key) || "") + expandText(value, shell);
    return index ? shell.setElement(name, key, text) : shell.set(name, [text]);
  }
  const elements = value.elements.flatMap((word) => expandWord(word, shell));
  if (!elements[0]?.startsWith("[")) return shell.set(name, [...append && shell.elements(name) || [], ...elements]);
  if (!append) shell.set(name, []);
  for (const element of elements) {
    const [whole = "", key = `${shell.elements(name)?.length ?? 0}`] = /^\[([^\]]*)\]=/.exec(element) ?? [];
    shell.setElement(name, key, element.slice(whole.length));
  }
}
