import { log } from "../api/log.ts";
import { MINUTE } from "../duration.ts";
import { timestamp } from "../holds/marker.ts";
import { print, printJson } from "../output.ts";
import { usage } from "../usage.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { shortPath, shortSession } from "./display/holds_table.ts";

export const command: Command = {
  summary: "Show who took, lost, forced or was refused what",
  operands: "[PATH]",
  options: {
    all: { about: "In every project, not only this one" },
    action: { value: "NAME", about: "Only this action, such as refuse or force-release" },
    limit: { value: "N", about: "How many of the newest entries (default 50)" },
    json: JSON_OPTION,
  },
  examples: ["log", "log --all --action refuse --limit 10"],
  run({ operands: [path], json, has, value, number }) {
    if (path && has("all")) throw usage("Choose one of a path and --all");
    const entries = log({
      path: has("all") ? undefined : path ?? ".",
      action: value("action"),
      limit: number("limit"),
    });
    if (json) printJson(entries.map((entry) => ({ ...entry, at: timestamp(entry.at) })));
    else if (!entries.length) print(has("all") ? "Nothing is logged." : "Nothing is logged here. Try --all.");
    else {
      const rows = entries.map((
        { at, action, root, session, detail },
      ) => [localTime(at), action, ...has("all") ? [root ? shortPath(root) : "-"] : [], shortSession(session), detail]);
      for (const line of layOut(rows)) print(line);
    }
    return 0;
  },
};

function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * MINUTE);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
