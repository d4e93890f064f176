import { list } from "../api/inspect.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { print, printJson } from "./output.ts";
import { statusLines } from "./status_text.ts";

export const command: Command = {
  summary: "List the locks and leases in all your repositories",
  operands: "",
  mostOperands: 0,
  options: { json: JSON_OPTION },
  examples: ["list", "list --json"],
  async run({ json }) {
    const holds = await list();
    if (json) printJson(holds);
    else if (!holds.length) print("No project locks.");
    else for (const hold of holds) print(...statusLines(hold), "");
    return 0;
  },
};
