import { explain } from "../api/explain.ts";
import type { Status } from "../api/status.ts";
import { print, printJson } from "../output.ts";
import type { Effect } from "../shell/effects.ts";
import { usage } from "../usage.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { SESSION_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Show what a shell command would write, and whether the hook would let it",
  operands: "COMMAND",
  mostOperands: Infinity,
  options: {
    cwd: { value: "PATH", about: "Where it would run (default: here)" },
    powershell: { about: "Read it as PowerShell" },
    session: SESSION_OPTION,
    json: JSON_OPTION,
  },
  examples: ["explain 'git checkout .'", "explain 'cd ../api && npm install' --json"],
  async run({ operands: [line, ...unquoted], json, has, value }) {
    if (!line?.trim() || unquoted.length) {
      throw usage("Give the command in quotes, as in: project-lock explain 'git checkout .'");
    }
    const dialect = has("powershell") ? "powershell" : "bash";
    const explanation = await explain(line, { cwd: value("cwd"), dialect, session: value("session") });
    const { effects, holds, verdict, message } = explanation;
    if (json) printJson(explanation);
    else {
      print(...section("Effects", effects.map(effectRow)), ...section("Holds", holds.map(holdRow)));
      print(`Verdict: ${verdict}`, ...message ? message.split("\n").map((text) => `  ${text}`) : []);
    }
    return 0;
  },
};

function section(title: string, rows: string[][]): string[] {
  return rows.length ? [`${title}:`, ...layOut(rows).map((line) => `  ${line}`)] : [`${title}: none`];
}

function effectRow(effect: Effect): string[] {
  switch (effect.kind) {
    case "write":
      return ["writes", effect.path];
    case "remove":
      return ["removes", effect.path];
    case "move":
      return ["moves", `${effect.path} to ${effect.to}`];
    case "sweep":
      return ["writes below", effect.path];
    case "maybe":
      return ["may write below", effect.path];
    case "found":
      return ["makes a checkout in", effect.path];
    case "own":
      return ["runs", `project-lock ${effect.args.join(" ")}`];
    case "git": {
      const { operation } = effect;
      const detail = "paths" in operation
        ? ` ${"layers" in operation ? operation.layers.join(" and ") : "staged"} changes of ${
          operation.paths.include.map((path) => path || ".").join(", ") || "."
        }`
        : "action" in operation
        ? ` (${operation.action})`
        : "what" in operation
        ? ` ${operation.what}`
        : "";
      return [`git ${operation.type}`, `${effect.path}${detail && ":"}${detail}`];
    }
  }
}

function holdRow(status: Status): string[] {
  if (!status.locked) return [status.root, "free"];
  return [status.root, status.mine ? `your ${status.kind}` : `${status.kind} held by ${status.lock.owner}`];
}
