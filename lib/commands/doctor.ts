import { diagnose, type Finding } from "../install/diagnose.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";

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
    else print(...rows(findings));
    return healthy ? 0 : 1;
  },
};

function rows(findings: readonly Finding[]): string[] {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  const row = (label: string, subject: string, text: string) => `${label.padEnd(4)}  ${subject.padEnd(width)}  ${text}`;
  return findings.flatMap(({ subject, status, message, fix }) => [
    row(LABELS[status], subject, message),
    ...fix ? [row("", "", `Fix: ${fix}`)] : [],
  ]);
}
