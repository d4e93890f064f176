import { log, type LogOptions } from "../api/log.ts";
import { timestamp } from "../holds/marker.ts";
import { localTime } from "../local_time.ts";
import { print, printJson } from "../output.ts";
import { quoted } from "../text.ts";
import { usage } from "../usage.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { shortPath, shortSession } from "./display/short.ts";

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
    const filter = { path: has("all") ? undefined : path ?? ".", action: value("action"), limit: number("limit") };
    const entries = log(filter);
    if (json) printJson(entries.map((entry) => ({ ...entry, at: timestamp(entry.at) })));
    else if (!entries.length) print(whyEmpty(filter));
    else {
      const rows = entries.map((
        { at, action, root, session, detail },
      ) => [localTime(at), action, ...has("all") ? [shortPath(root)] : [], shortSession(session), detail]);
      for (const line of layOut(rows)) print(line);
    }
    return 0;
  },
};

function whyEmpty({ path, action }: LogOptions): string {
  const others = [...new Set(log({ path, limit: 1000 }).map((entry) => entry.action))].sort();
  if (others.length) return `No entry has the action ${quoted(action ?? "")}. Recent ones have: ${others.join(", ")}`;
  return path ? "Nothing is logged here. Try --all." : "Nothing is logged.";
}
