import { parseDuration } from "../duration.ts";
import { warn } from "../output.ts";
import { pacer } from "../pause.ts";
import { parseId } from "../tasks/ids.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { HELD } from "./display/status_text.ts";
import { interruptibly } from "./interrupt.ts";
import { type Finding, inspectCheckout, inspectTasks } from "./preflight_findings.ts";
import { report } from "./preflight_report.ts";
import { REMOTE_OPTIONS, taskOptions } from "./task_options.ts";

const COULD_NOT_TELL = 1;

export const command: Command = {
  summary: "Check many checkouts and task locks at once, before a pipeline or an agent starts",
  operands: "[PATH…]",
  mostOperands: Infinity,
  options: {
    task: { value: "ID", multiple: true, about: "A task lock to check; repeat it, or separate ids with commas" },
    wait: { value: "DURATION", optional: true, about: "Wait until all are clear (default 5m); takes nothing" },
    ...REMOTE_OPTIONS,
    json: JSON_OPTION,
  },
  examples: [
    "preflight",
    "preflight ../api ../web --task 42 --json",
    "preflight --task deploy,db-migration --wait 10m",
  ],
  run: (invocation) =>
    interruptibly(async (signal) => {
      const options = taskOptions(invocation, signal);
      const ids = [...new Set(invocation.values("task").flatMap(idsIn))];
      const paths = invocation.operands.length || ids.length ? invocation.operands : ["."];
      const lookAgain = pacer(options.wait === undefined ? 0 : parseDuration(options.wait, "wait"), signal);

      const inspect = async () => {
        const tasks = ids.length ? await inspectTasks(ids, options) : [];
        return [...paths.map(inspectCheckout), ...tasks];
      };
      let findings = await inspect();
      if (options.wait && mayClear(findings)) warn(`project-lock: Waiting up to ${options.wait} for all to be clear`);
      while (mayClear(findings) && await lookAgain()) findings = await inspect();

      report(findings, invocation.json);
      return exitCodeOf(findings);
    }),
};

function exitCodeOf(findings: readonly Finding[]): number {
  const states = new Set(findings.map(({ state }) => state));
  return states.has("held") ? HELD : states.has("unknown") ? COULD_NOT_TELL : 0;
}

/** A holder can leave and a remote come back, but no wait mends a wrong path. */
function mayClear(findings: readonly Finding[]): boolean {
  return exitCodeOf(findings) !== 0 && !findings.some(({ kind, state }) => kind === "checkout" && state === "unknown");
}

/** An empty list, as from an unset variable, is an error and must not pass for a clear one. */
function idsIn(list: string): string[] {
  return (list.match(/[^\s,]+/g) ?? [list]).map(parseId);
}
