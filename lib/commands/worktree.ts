import { createWorktree, leaseWorktree } from "../api/worktree.ts";
import { print, printJson, warn } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { releaseReminder } from "./display/status_text.ts";
import { HOLDER_OPTIONS, holderOptions } from "./lock_options.ts";

/** An agent that gives one of these asks for a lock. Otherwise it gets a lease. */
const LOCK_TERMS = ["reason", "duration", "strategy", "owner"];

export const command: Command = {
  summary: "Create a branch and a worktree, hold it for you, and print its path",
  operands: "[NAME]",
  options: {
    from: { value: "PATH", about: "The checkout whose HEAD to start from (default .)" },
    reason: { value: "TEXT", about: "What it is for. With this or --duration an agent gets a lock, not a lease" },
    duration: { value: "DURATION", about: "Your estimate (default 1h)" },
    ...HOLDER_OPTIONS,
    json: JSON_OPTION,
  },
  examples: ["worktree", 'worktree fix-login --from ../api --reason "fix the login form"'],
  async run(invocation) {
    const { operands: [name], json, has, value } = invocation;
    const terms = { reason: value("reason"), duration: value("duration"), ...holderOptions(invocation) };
    const options = { name, from: value("from"), ...terms };
    const lease = LOCK_TERMS.some(has) ? undefined : await leaseWorktree(options);
    const record = lease ?? (await createWorktree(options)).record;
    if (json) printJson(record);
    else {
      print(record.root);
      const made = `This worktree is on the new branch ${record.branch}`;
      if (lease) warn(`${made}. It is yours while you work there, and there is nothing to release.`);
      else warn(`${made} and locked for you.`, releaseReminder(record));
    }
    return 0;
  },
};
