/** Decides `test`, `[` and `[[` where the answer is already certain. @module */

import type { TestExpression } from "unbash";
import { LONGEST_PATH } from "../budget.ts";
import { isKnown } from "../gaps.ts";
import { Pattern } from "../pattern.ts";
import type { Shell, Status } from "../shell.ts";
import { isAmong } from "../text.ts";
import { expandPattern, expandText } from "./words.ts";

const statusOf = (isTrue: boolean): Status => isTrue ? "ok" : "failed";

export function negated(status: Status): Status {
  return status === "ok" ? "failed" : status === "failed" ? "ok" : "either";
}

export function testArguments(args: readonly string[], shell: Shell): Status {
  if (args[0] === "!" && args.length <= 4) return negated(testArguments(args.slice(1), shell));
  if (!args.every(isKnown)) return "either";
  if (args.length === 2) return testOne(args[0], args[1], shell);
  if (args.length !== 3) return args.length === 1 ? statusOf(args[0] !== "") : "either";
  const [left, operator, right] = args;
  if (isAmong(operator, "= == !=")) return statusOf((left === right) === (operator !== "!="));
  const difference = Number(left) - Number(right);
  if (!isAmong(operator, "-eq -ne -lt -le -gt -ge") || Number.isNaN(difference)) return "either";
  return statusOf(isAmong(operator, difference < 0 ? "-ne -lt -le" : difference > 0 ? "-ne -gt -ge" : "-eq -le -ge"));
}

function testOne(operator: string, operand: string, shell: Shell): Status {
  if (operator === "-z" || operator === "-n") return statusOf((operand === "") === (operator === "-z"));
  if (!isAmong(operator, "-e -f -d") || !operand || shell.ledger.isUnsettled(shell.path(operand))) return "either";
  const info = shell.disk.stat(shell.path(operand));
  return statusOf(!!info && (operator === "-e" || (operator === "-d" ? info.isDirectory : info.isFile)));
}

export function testExpression(test: TestExpression, shell: Shell): Status {
  switch (test.type) {
    case "TestUnary":
      return testArguments([test.operator, expandText(test.operand, shell)], shell);
    case "TestBinary": {
      const left = expandText(test.left, shell), right = expandPattern(test.right, shell);
      if (!isAmong(test.operator, "= == !=") || !isKnown(left + right) || left.length > LONGEST_PATH) {
        return testArguments([left, test.operator, right], shell);
      }
      return statusOf(new Pattern(right, shell.budget).matches(left) === (test.operator !== "!="));
    }
    case "TestLogical": {
      const statuses = test.operands.map((operand) => testExpression(operand, shell));
      const deciding = statusOf(test.operator === "||");
      return statuses.includes(deciding) ? deciding : statuses.includes("either") ? "either" : negated(deciding);
    }
    case "TestNot":
      return test.negations.reduce(negated, testExpression(test.operand, shell));
    case "TestGroup":
      return testExpression(test.expression, shell);
  }
}
