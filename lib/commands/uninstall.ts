import { removal } from "../install/change.ts";
import {
  carryOut,
  clientSetups,
  currentCheckout,
  namedTargets,
  type Plan,
  planFor,
  TARGET_NAMES,
} from "../install/plan.ts";
import { runtimePaths } from "../install/runtime.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { DRY_RUN_OPTION, report } from "./install_report.ts";

export const command: Command = {
  summary: "Take the hook and the skill out of one client, or undo the whole of install",
  operands: "[CLIENT…]",
  mostOperands: Infinity,
  words: TARGET_NAMES,
  options: {
    project: { about: "Edit this repository's settings instead of your own" },
    "dry-run": DRY_RUN_OPTION,
    json: JSON_OPTION,
  },
  examples: ["uninstall", "uninstall codex", "uninstall claude --project", "uninstall git"],
  async run(invocation) {
    const { operands, has } = invocation;
    const perform = (plan: Plan) => carryOut(plan, has("dry-run"));
    const everything = !operands.length && !has("project");
    const targets = operands.length ? namedTargets(operands, has("project")) : [
      ...clientSetups(has("project")).filter((setup) => setup.isWired),
      ...everything && currentCheckout() ? namedTargets(["git"], false) : [],
    ];
    const done: Plan[] = [];
    for (const target of targets) done.push(await perform(await planFor(target, "uninstall")));
    // The state directory stays: it holds locks, the audit trail and rescued work.
    if (everything && !done.some(({ error }) => error)) {
      done.push(await perform({ name: "program", title: "project-lock", changes: removal(runtimePaths().directory) }));
    }
    return report(invocation, done.length ? done : [{ name: "project", title: "This repository", changes: [] }]);
  },
};
