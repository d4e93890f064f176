import { waitUntilFree } from "../api/wait.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { withProgress } from "./display/progress.ts";
import { reportHeld, statusLines } from "./display/status_text.ts";
import { intervalOf, SESSION_OPTION, THRESHOLD_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Wait until nobody else holds a checkout, without taking it",
  operands: "[PATH]",
  options: {
    timeout: { value: "DURATION", about: "Give up after this long (default 5m)" },
    "wait-threshold": THRESHOLD_OPTION,
    interval: { value: "SECONDS", about: "Repeat the progress line this often (default: once)" },
    session: SESSION_OPTION,
    json: JSON_OPTION,
  },
  examples: ["wait", "wait ../api --timeout 90s && make -C ../api"],
  async run(invocation) {
    const { operands: [path = "."], json, value } = invocation;
    const options = { timeout: value("timeout"), waitThreshold: value("wait-threshold"), session: value("session") };
    const status = await withProgress((onWait) => waitUntilFree(path, { ...options, onWait }), intervalOf(invocation));
    if (status.locked && !status.mine) return reportHeld(status, `Still held after ${options.timeout ?? "5m"}`, json);
    if (json) printJson(status);
    else print(...status.locked ? statusLines(status) : [`FREE ${status.root}`]);
    return 0;
  },
};
