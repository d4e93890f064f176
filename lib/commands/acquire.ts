import { acquire, HeldError } from "../api/acquire.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { withProgress } from "./display/progress.ts";
import { releaseReminder, reportHeld } from "./display/status_text.ts";
import { HOLDER_OPTIONS, holderOptions, QUEUE_OPTION, required } from "./lock_options.ts";

export const command: Command = {
  summary: "Lock a checkout until you release it",
  operands: "[PATH]",
  options: {
    reason: { value: "TEXT", about: "What you are doing, for others to read (required)" },
    duration: { value: "DURATION", about: "Your estimate, such as 90s or 1h30m (required)" },
    wait: QUEUE_OPTION,
    ...HOLDER_OPTIONS,
    "owner-pid": { value: "PID", about: "A process whose end shows the lock abandoned" },
    json: JSON_OPTION,
  },
  examples: [
    'acquire --reason "rebase onto main" --duration 20m',
    'acquire ../api --reason "regenerate the client" --duration 2m --wait 10m',
  ],
  async run(invocation) {
    const { operands: [path = "."], json, number } = invocation;
    const options = {
      reason: required(invocation, "reason", '"fix the login form"'),
      duration: required(invocation, "duration", "20m"),
      ownerPid: number("owner-pid"),
      ...holderOptions(invocation),
    };
    try {
      const { record } = await withProgress((onWait) => acquire(path, { ...options, onWait }));
      if (json) printJson(record);
      else print(`LOCKED ${record.root}`, `lock id: ${record.lock_id}`, releaseReminder(record));
      return 0;
    } catch (error) {
      if (error instanceof HeldError) return reportHeld(error.status, error.message, json);
      throw error;
    }
  },
};
