import { diagnose, type Finding } from "../install/diagnose.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";

const LABELS: Record<Finding["status"], string> = { ok: "ok", note: "note", problem: "FAIL" };

export const command: Command = {
  summary: "Try each installed hook on a conflict, and say what is protected and what is not",
  operands: "",
  mostOperands: 0,
  options: { json: JSON_OPTION },
  examples: ["doctor", "doctor --json"],
  async run({ json }) {
    const findings = await diagnose();
    const healthy = findings.every(({ status }) => status !== "problem");
    if (json) printJson({ healthy, findings });
    else print(...layOut(findings.flatMap(rows)));
    return healthy ? 0 : 1;
  },
};

function rows({ subject, status, message, fix }: Finding): string[][] {
  return [[LABELS[status], subject, message], ...fix ? [["", "", `Fix: ${fix}`]] : []];
}
