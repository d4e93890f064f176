import { createWorktree } from "../api/worktree.ts";
import { print, printJson, warn } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { releaseReminder } from "./display/status_text.ts";
import { HOLDER_OPTIONS, holderOptions } from "./lock_options.ts";

export const command: Command = {
  summary: "Create a branch and a worktree, lock it, and print its path",
  operands: "[NAME]",
  options: {
    from: { value: "PATH", about: "The checkout whose HEAD to start from (default .)" },
    reason: { value: "TEXT", about: "What it is for, for others to read" },
    duration: { value: "DURATION", about: "Your estimate (default 1h)" },
    ...HOLDER_OPTIONS,
    json: JSON_OPTION,
  },
  examples: ["worktree", 'worktree fix-login --from ../api --reason "fix the login form"'],
  async run(invocation) {
    const { operands: [name], json, value } = invocation;
    const terms = { reason: value("reason"), duration: value("duration"), ...holderOptions(invocation) };
    const { record } = await createWorktree({ name, from: value("from"), ...terms });
    if (json) printJson(record);
    else {
      print(record.root);
      warn(`This worktree is on the new branch ${record.branch} and locked for you.`, releaseReminder(record));
    }
    return 0;
  },
};
