/** The value of `$name` and of `${name…}` with its operators. @module */

import type { ParameterExpansionPart, ParameterOperation } from "unbash";
import { LONGEST_PATH } from "../budget.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Pattern } from "../pattern.ts";
import type { Shell } from "../shell.ts";
import { expandPattern, expandText } from "./words.ts";

type Expansion = Pick<ParameterExpansionPart, "parameter"> & Partial<ParameterExpansionPart>;

/** One text, or one for each element of `$@` or `${name[@]}`. */
export function parameterValue({ parameter, prefix, index, operation }: Expansion, shell: Shell): readonly string[] {
  const subscript = index && expandText(index, shell);
  const isList = [parameter, subscript].some((name) => name === "@" || name === "*");
  if (prefix === "!" && isList) return shell.keys(parameter);
  const name = prefix === "!" ? shell.get(parameter) ?? "?" : parameter, all = shell.elements(name);
  const values = isList ? all : all && subscript ? [shell.element(name, subscript) ?? ""] : all?.slice(0, 1);
  if (prefix === "#") return [isList && values?.every(isKnown) ? String(values.length) : UNKNOWN];
  if (operation?.type === "Default") {
    const { operator, operand } = operation;
    const isSet = !!values?.length && !(operator[0] === ":" && values.join("") === "");
    if (operator.endsWith("+")) return [isSet ? expandText(operand, shell) : ""];
    if (isSet || operator.endsWith("?")) return values ?? [UNKNOWN];
    const fallback = [expandText(operand, shell)];
    if (operator.endsWith("=")) shell.set(parameter, fallback);
    return fallback;
  }
  const found = !values ? [UNKNOWN] : isList || values.length ? values : [""];
  if (operation?.type === "Slice" && isList) {
    return slice(parameter === "@" ? shell.memory.parameters : found, operation, shell) ?? [UNKNOWN];
  }
  return operation ? found.map((value) => transform(value, operation, shell)) : found;
}

function slice<T extends string | readonly string[]>(
  whole: T,
  operation: ParameterOperation & { type: "Slice" },
  shell: Shell,
): T | undefined {
  const offset = Number(expandText(operation.offset, shell));
  const length = operation.length ? Number(expandText(operation.length, shell)) : Infinity;
  return Number.isNaN(offset + length) ? undefined : whole.slice(offset).slice(0, length) as T;
}

function transform(value: string, operation: ParameterOperation, shell: Shell): string {
  if (value.length > LONGEST_PATH) return UNKNOWN;
  const { budget } = shell, { operator } = operation;
  switch (operation.type) {
    case "Slice":
      return (isKnown(value) ? slice(value, operation, shell) : undefined) ?? UNKNOWN;
    case "CaseModification": {
      const end = operator.length === 2 ? value.length : 1, head = value.slice(0, end);
      return (operator[0] === "^" ? head.toUpperCase() : head.toLowerCase()) + value.slice(end);
    }
    case "Remove": {
      const pattern = new Pattern(expandPattern(operation.operand, shell), budget);
      const pick = operator === "#" || operator === "%%" ? Math.min : Math.max;
      const cuts = operator[0] === "#"
        ? pattern.ends(value)
        : [...Array(value.length).keys()].filter((start) => pattern.matches(value.slice(start)));
      if (!cuts.length) return value;
      return operator[0] === "#" ? value.slice(pick(...cuts)) : value.slice(0, pick(...cuts));
    }
    case "Replace": {
      const pattern = new Pattern(expandPattern(operation.pattern, shell), budget);
      const replacement = expandText(operation.replacement, shell);
      let result = "";
      for (let at = 0; at <= value.length; at++) {
        const end = operator === "/#" && at > 0 ? -1 : Math.max(-1, ...pattern.ends(value, at));
        const isMatch = operator === "/%" ? end === value.length : end > at || (operator === "/#" && end === 0);
        if (isMatch && operator !== "//") return result + replacement + value.slice(end);
        result += isMatch ? budget.spendText(replacement) : value[at] ?? "";
        if (isMatch) at = end - 1;
      }
      return result;
    }
    default:
      return UNKNOWN;
  }
}
