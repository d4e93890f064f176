import { adopt } from "../api/changes.ts";
import { print, printJson } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { SESSION_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Make uncommitted changes yours, once the person has agreed",
  operands: "PATH…",
  mostOperands: Infinity,
  options: { session: SESSION_OPTION, json: JSON_OPTION },
  examples: ["adopt src/app.ts", "adopt ."],
  async run({ operands, json, value }) {
    const adopted = await adopt(operands, { session: value("session"), atTerminal: Deno.stdin.isTerminal() });
    if (json) printJson(adopted);
    else if (!adopted.length) print("Nothing to adopt: no one else has uncommitted changes there.");
    else for (const { root, path } of adopted) print(`ADOPTED ${root}/${path}`);
    return 0;
  },
};
