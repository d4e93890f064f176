import { TaskHeldError } from "../tasks/api.ts";
import { parseId } from "../tasks/ids.ts";
import { quoted } from "../text.ts";
import { suggestion, usage } from "../usage.ts";
import { type Command, type Invocation, JSON_OPTION } from "./command.ts";
import { interruptibly } from "./interrupt.ts";
import { ACTIONS, reportRefusal, type TaskAction } from "./task_actions.ts";
import { REMOTE_OPTIONS, taskOptions } from "./task_options.ts";

/** Words that other tools use for an action. */
const SYNONYMS = new Map(Object.entries({ ls: "list", status: "list", show: "check", acquire: "lock", help: "help" }));

export const command: Command = {
  summary: "Lock a task or any other name across machines, on the Git remote",
  operands: "[ID]",
  mostOperands: 2,
  words: Object.keys(ACTIONS),
  usageExitCode: 1,
  options: {
    lock: { about: "Lock ID, the default. Exit 1 if another email holds it, 13 or 14 if another session of yours" },
    unlock: { about: "Unlock ID; a free task is no error" },
    check: { about: "Exit 0 and print the lock if ID is locked, 1 if it is free" },
    list: { about: "Print every task lock" },
    init: { about: "Create the lock branch, which the first lock does too" },
    cleanup: { about: "Remove the locks of archived tasks" },
    reason: { value: "TEXT", about: "Why; everyone who can read the remote sees it" },
    wait: { value: "DURATION", optional: true, about: "Wait for a held task (default 5m)" },
    token: { value: "N", about: "Check, unlock or displace only the grant with this fencing token" },
    force: { about: "Take or unlock someone else's lock; needs --reason and is audited" },
    ...REMOTE_OPTIONS,
    json: JSON_OPTION,
  },
  examples: [
    "task 42",
    'task deploy --reason "release 1.4" --wait 10m',
    "task --check deploy --token 17",
    "task --unlock 42",
    "task --list",
  ],
  async run(invocation) {
    const { action, id } = chooseAction(invocation);
    try {
      return await interruptibly((signal) => action(id, taskOptions(invocation, signal), invocation.json));
    } catch (error) {
      if (error instanceof TaskHeldError) return reportRefusal(error, invocation.json);
      throw error;
    }
  },
};

/** An action is a flag or, as in `task unlock 42`, the first word. */
function chooseAction({ operands, has }: Invocation): { action: TaskAction; id: string } {
  const flags = Object.keys(ACTIONS).filter(has);
  if (flags.length > 1) throw usage(`Choose one of --${flags.join(" and --")}`);
  if (!flags.length) refuseMistakenAction(operands);
  const [name, ...ids] = !flags.length && Object.hasOwn(ACTIONS, operands[0])
    ? operands
    : [flags[0] ?? "lock", ...operands];
  const { takesId, options, run } = ACTIONS[name];
  const surplus = ids[takesId ? 1 : 0];
  if (surplus !== undefined) throw usage(`Unexpected argument ${quoted(surplus)}`);
  if (takesId && !ids.length) throw usage(`Name the task to ${name}, or see \`project-lock task --help\``);
  const misplaced = ACTIONS.lock.options.find((option) => has(option) && !options.includes(option));
  if (misplaced) throw usage(`--${misplaced} does not go with --${name}`);
  return { action: run, id: takesId ? parseId(ids[0]) : "" };
}

/** `task ls` or `task lsit` would lock that name for the whole team. `task lint` and `task release` mean to. */
function refuseMistakenAction([word = "", id]: readonly string[]): void {
  const actions = Object.keys(ACTIONS);
  if (actions.includes(word)) return;
  const letters = (text: string) => [...text.toLowerCase()].sort().join("");
  const meant = SYNONYMS.get(word) ?? actions.find((action) => letters(action) === letters(word));
  if (id !== undefined && !/^t?\d/.test(word)) {
    const hint = suggestion(word === "release" ? "unlock" : meant ?? word, actions, "--");
    throw usage(`Unknown action ${quoted(word)}${hint || `. Choose from ${actions.join(", ")}`}`);
  }
  if (meant) throw usage(`Did you mean --${meant}? To lock the name ${quoted(word)}, write --lock ${word}`);
}
