/** Shell arithmetic, as far as counters and subscripts need it. What cannot be worked out is NaN. @module */

import type { ArithmeticExpression } from "unbash";
import { UNKNOWN } from "../gaps.ts";
import type { Shell, Status } from "../shell.ts";
import { entryOf } from "../text.ts";
import { expandQuoted, followSubstitutions } from "./words.ts";

const OPERATORS: Record<string, (left: number, right: number) => number | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

export const numberText = (value: number): string => Number.isSafeInteger(value) ? String(value) : UNKNOWN;

/** A number, or the number in the variable of that name. */
export function numberIn(text: string, shell: Shell): number {
  const digits = /^\$?[a-z_]\w*$/i.test(text) ? shell.get(text.replace("$", "")) ?? "" : text;
  return /^-?\d+$/.test(digits) ? Number(digits) : NaN;
}

export function evaluate(node: ArithmeticExpression | undefined, shell: Shell): number {
  const inner = (child: ArithmeticExpression) => shell.budget.nested(() => evaluate(child, shell));
  const store = (target: ArithmeticExpression, value: number) => {
    if (target.type === "ArithmeticWord") shell.set(target.value, [numberText(value)]);
    return value;
  };
  switch (node?.type) {
    case "ArithmeticWord":
      return numberIn(node.parts ? expandQuoted(node.parts, shell) : node.value, shell);
    case "ArithmeticGroup":
      return inner(node.expression);
    case "ArithmeticUnary": {
      const before = inner(node.operand);
      if (node.operator.length === 1) return node.operator === "-" ? -before : NaN;
      const after = store(node.operand, before + (node.operator === "++" ? 1 : -1));
      return node.prefix ? after : before;
    }
    case "ArithmeticBinary": {
      const left = inner(node.left), right = inner(node.right), { operator } = node;
      if (operator === "=") return store(node.left, right);
      const assigns = operator.endsWith("=") && !entryOf(OPERATORS, operator);
      const operate = entryOf(OPERATORS, assigns ? operator.slice(0, -1) : operator);
      const result = Number.isNaN(left + right) ? NaN : Number(operate?.(left, right));
      return assigns ? store(node.left, result) : result;
    }
    default:
      if (node) followSubstitutions(node, shell);
      return NaN;
  }
}

export function testArithmetic(node: ArithmeticExpression | undefined, shell: Shell): Status {
  const value = evaluate(node, shell);
  return Number.isNaN(value) ? "either" : value ? "ok" : "failed";
}
