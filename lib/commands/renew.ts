import { renew } from "../api/release.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { LOCK_ID_OPTION, required, SESSION_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Give your lock a new estimate",
  operands: "[PATH]",
  options: {
    duration: { value: "DURATION", about: "The time you still need, from now (required)" },
    "lock-id": LOCK_ID_OPTION,
    session: SESSION_OPTION,
    json: JSON_OPTION,
  },
  examples: ["renew --duration 20m", 'renew ../api --lock-id "$id" --duration 1h'],
  async run(invocation) {
    const { operands: [path = "."], json, value } = invocation;
    const duration = required(invocation, "duration", "20m");
    const record = await renew(path, { duration, lockId: value("lock-id"), session: value("session") });
    if (json) printJson(record);
    else print(`RENEWED ${record.root} until ${record.expected_until}`);
    return 0;
  },
};
