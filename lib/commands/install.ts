import { parentOf } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";
import type { Target } from "../install/client_setup.ts";
import { CLIENTS } from "../install/clients.ts";
import { ANSWERS, recordAnswer, standingAnswer } from "../install/offer.ts";
import {
  carryOut,
  clientSetups,
  currentCheckout,
  namedTargets,
  type Plan,
  planFor,
  TARGET_NAMES,
} from "../install/plan.ts";
import { isOnPath } from "../install/programs.ts";
import { ownCommand, runtimeChanges, runtimePaths } from "../install/runtime.ts";
import { print, printJson } from "../output.ts";
import { type Command, type Invocation, JSON_OPTION } from "./command.ts";
import { DRY_RUN_OPTION, report } from "./install_report.ts";

export const command: Command = {
  summary: "Add the hook and the skill to your agent clients, or a pre-commit check to Git",
  operands: "[CLIENT…]",
  mostOperands: Infinity,
  words: TARGET_NAMES,
  options: {
    project: { about: "Write this repository's settings, to be committed, instead of your own" },
    "dry-run": DRY_RUN_OPTION,
    offer: { about: "For agents: print `ask` if the user has yet to be offered the hook" },
    answer: { about: "For agents: record the user's reply; yes installs", value: "REPLY", choices: ANSWERS },
    json: JSON_OPTION,
  },
  examples: ["install", "install claude codex", "install claude --project", "install git", "install --dry-run"],
  async run(invocation) {
    if (invocation.has("offer")) return showOffer(invocation);
    const perform = (plan: Plan) => carryOut(plan, invocation.has("dry-run"));
    const answer = invocation.value("answer");
    const record = async () =>
      answer ? [await perform({ name: "answer", title: "Your answer", changes: recordAnswer(answer) })] : [];
    if (answer && answer !== "yes") return report(invocation, await record());

    const targets = chosenTargets(invocation);
    const plans = await Promise.all(targets.map((target) => planFor(target, "install")));
    if (plans.every(({ error }) => error)) return report(invocation, plans);
    // No settings may name a program that is not there yet.
    const done = [await perform({ name: "program", title: "Program files", changes: await runtimeChanges() })];
    if (done[0].error) return report(invocation, done);
    for (const plan of plans) done.push(await perform(plan));
    const installed = targets.filter((_, position) => !done[position + 1].error);
    const steps = invocation.has("dry-run") ? [] : await stepsLeft(installed, done);
    return report(invocation, [...done, ...await record()], steps);
  },
};

function chosenTargets({ operands, has }: Invocation): Target[] {
  if (operands.length) return namedTargets(operands, has("project"));
  const present = clientSetups(has("project")).filter((setup) => setup.isPresent);
  if (present.length) return present;
  throw new ProjectLockError("failed", `No agent client was found. Name one of ${TARGET_NAMES.join(", ")}`);
}

async function stepsLeft(installed: readonly Target[], done: readonly Plan[]): Promise<string[]> {
  const bin = parentOf(runtimePaths().launcher);
  const rewired = done.some(({ name, changes }) => changes.length && CLIENTS.some((client) => client.name === name));
  return [
    ...(await Promise.all(installed.map((target) => target.steps?.() ?? []))).flat(),
    ...rewired ? ["Restart any agent that is running"] : [],
    ...isOnPath("project-lock") ? [] : [`To run project-lock by name, add ${bin} to PATH`],
    `Check the result: ${ownCommand("doctor")}`,
  ];
}

function showOffer({ operands, json }: Invocation): number {
  const everywhere = [...clientSetups(false), ...currentCheckout() ? clientSetups(true) : []];
  const relevant = everywhere.filter(({ name }) => !operands.length || operands.includes(name));
  const offer = relevant.some((setup) => setup.isWired) ? "installed" : standingAnswer();
  if (json) printJson({ offer });
  else print(offer);
  return 0;
}
