/** Expands words as the shell does, and follows the commands that are substituted into them. @module */

import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { isPattern, quotePattern, unquotePattern } from "../pattern.ts";
import type { Shell } from "../shell.ts";
import { Input, type Lazy, textOf } from "../streams.ts";
import { dirName, isAmong, withoutTrailing } from "../text.ts";
import { evaluate, numberText } from "./arithmetic.ts";
import { alternativesOf } from "./braces.ts";
import { glob } from "./glob.ts";
import { runSubshell, statementsOf } from "./interpret.ts";
import { parameterValue } from "./parameters.ts";

/** The arguments that `word` becomes. */
export function expandWord(word: Word, shell: Shell): string[] {
  const { parts } = word, { budget } = shell;
  if (!parts || parts.every(isLiteral)) return [expandText(word, shell)];
  for (const { type, text, pos, end } of parts) {
    const alternatives = type === "BraceExpansion" && alternativesOf(text);
    if (!alternatives) continue;
    return alternatives.flatMap((middle) => {
      const source = word.text.slice(0, pos - word.pos) + middle + word.text.slice(end - word.pos);
      budget.spend(100 + source.length);
      const command = parse(`: ${source}`).commands[0].command;
      const words = command.type === "Command" ? command.args as Word[] : [];
      return budget.nested(() => words.flatMap((each) => expandWord(each, shell)));
    });
  }
  return fieldsOf(parts, shell, true).flatMap((field) => {
    const text = unquotePattern(field);
    if (!isPattern(field)) return text;
    const found = glob(field, shell);
    const mayVanish = () =>
      shell.memory.options.includes("nullglob") && !shell.ledger.isUnsettled(shell.path(dirName(text)));
    return found.length || (isKnown(text) && mayVanish()) ? found : text;
  });
}

/** `word` as one text, with no splitting or globbing, as in an assignment. */
export function expandText(word: Word, shell: Shell): string {
  if (word.parts && !word.parts.every(isLiteral)) return unquotePattern(expandPattern(word, shell));
  return word.text.includes("~") ? withHome(word.text, word.value, shell) : word.value;
}

export function expandPattern(word: Word, shell: Shell): string {
  return word.parts ? fieldsOf(word.parts, shell, false).join(" ") : quotePattern(expandText(word, shell));
}

/** The parts of a here-document, or of a word in double quotes, as one text. */
export function expandQuoted(parts: readonly WordPart[], shell: Shell): string {
  return parts.map((part) => part.type === "Literal" ? part.value : valuesOf(part, shell).join(" ")).join("");
}

/** Whether a part stands for itself, quoted or not. */
function isLiteral(part: WordPart): boolean {
  return part.type === "DoubleQuoted" ? part.parts.every(isLiteral) : isAmong(part.type, "Literal SingleQuoted");
}

/** Expands a leading `~`, also after the `name=` of an argument such as `of=~/x`. */
function withHome(source: string, value: string, shell: Shell): string {
  const [whole, before = "", user] = /^(\w+=)?~([\w+-]*)(?=\/|$)/.exec(source) ?? [];
  if (!whole) return value;
  const name = user === "+" ? "PWD" : user === "-" ? "OLDPWD" : !user || user === shell.get("USER") ? "HOME" : "";
  return before + (name && shell.get(name) || UNKNOWN) + value.slice(whole.length);
}

/** Fields in the form of patterns, in which quoted characters are marked. */
function fieldsOf(parts: readonly WordPart[], shell: Shell, splits: boolean): string[] {
  const fields: (string | undefined)[] = [undefined];
  const append = (text: string) => fields.push((fields.pop() ?? "") + text);
  const appendEach = (texts: readonly string[], isQuoted: boolean) =>
    texts.forEach((text, index) => {
      if (index > 0) fields.push(undefined);
      if (isQuoted) append(quotePattern(text));
      else if (text) append(text.replaceAll("\\", "\\\\"));
    });
  for (const part of parts) {
    if (part.type === "Literal") {
      append(quotePattern(part === parts[0] ? withHome(part.text, part.value, shell) : part.value));
    } else if (part.type === "SingleQuoted" || part.type === "AnsiCQuoted") append(quotePattern(part.value));
    else if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
      for (const child of part.parts) {
        appendEach(child.type === "Literal" ? [child.value] : valuesOf(child, shell), true);
      }
    } else if (part.type === "Glob" || part.type === "ExtendedGlob" || part.type === "BraceExpansion") {
      followSubstitutions(part, shell);
      append(part.text);
    } else {
      const values = valuesOf(part, shell);
      appendEach(splits ? values.flatMap((value) => splitFields(value, shell)) : values, false);
    }
  }
  shell.budget.spend(fields.length);
  return fields.filter((field) => field !== undefined);
}

export function splitFields(text: string, shell: Shell): string[] {
  const separators = shell.get("IFS") ?? " \t\n";
  return separators ? text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, "\\$&")}]`)) : [text];
}

function valuesOf(part: WordPart, shell: Shell): readonly string[] {
  const { budget, disk } = shell;
  let values: readonly string[] = [UNKNOWN];
  if (part.type === "SimpleExpansion") values = parameterValue({ parameter: part.text.slice(1) }, shell);
  else if (part.type === "ParameterExpansion") values = budget.nested(() => parameterValue(part, shell));
  else if (part.type === "CommandExpansion") values = [withoutTrailing("\n", outputOf(part.script, shell)())];
  else if (part.type === "ArithmeticExpansion") values = [numberText(evaluate(part.expression, shell))];
  else if (part.type === "ProcessSubstitution") values = [disk.pipeOf(outputOf(part.script, shell))];
  else followSubstitutions(part, shell);
  return values.map((value) => budget.spendText(value));
}

/** Follows a substituted script and gives what it prints. */
function outputOf(script: ParsedScript | undefined, shell: Shell): Lazy {
  const output: Lazy[] = [];
  runSubshell(statementsOf(script), shell, { input: new Input(), output });
  return textOf(output, shell.budget);
}

/** Follows the commands and assignments inside a node whose value does not matter. */
export function followSubstitutions(node: SyntaxNode, shell: Shell): void {
  if (node.type === "Script") runSubshell(statementsOf(node), shell, { input: new Input() });
  else if (node.type === "ArithmeticBinary" || node.type === "ArithmeticUnary") evaluate(node, shell);
  else if (node.type === "ParameterExpansion" && node.operation?.operator.endsWith("=")) parameterValue(node, shell);
  else forEachChild(node, (child) => followSubstitutions(child, shell));
}
