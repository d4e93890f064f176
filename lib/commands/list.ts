import { list } from "../api/inspect.ts";
import { printJson, printRaw } from "../output.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { holdsTable } from "./display/holds_table.ts";
import { printList } from "./display/status_text.ts";
import { screenSize } from "./display/terminal.ts";

export const command: Command = {
  summary: "List the locks and leases in all your repositories",
  operands: "",
  mostOperands: 0,
  options: { json: JSON_OPTION },
  examples: ["list", "list --json"],
  async run({ json }) {
    const holds = await list();
    if (json) printJson(holds);
    else if (holds.length && Deno.stdout.isTerminal()) {
      printRaw(`${holdsTable(holds, screenSize().columns).join("\n")}\n`);
    } else printList(holds);
    return 0;
  },
};
