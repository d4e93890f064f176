import { changes, type OwnedChange } from "../api/changes.ts";
import { projectRoot } from "../api/root.ts";
import { print, printJson } from "../output.ts";
import { nameOfOwner } from "../policy/phrases.ts";
import { counted } from "../text.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { SESSION_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "List the uncommitted changes by owner",
  operands: "[PATH]",
  options: { session: SESSION_OPTION, json: JSON_OPTION },
  examples: ["changes", "changes src --json"],
  async run({ operands: [path], json, value }) {
    const found = await changes(path, { session: value("session") });
    // A path that leads nowhere is a typo, unless its deletion is the change.
    if (!found.length) projectRoot(path);
    if (json) printJson(found);
    else if (!found.length) print("No uncommitted changes.");
    else {
      for (const [owner, files] of byOwner(found)) {
        const rows = files.map(({ path, layers, deleted }) => [deleted ? "deleted" : layers.join(", "), path]);
        print(`${counted(files.length, "file")} changed by ${owner}:`);
        for (const line of layOut(rows)) print(`  ${line}`);
      }
    }
    return 0;
  },
};

export function byOwner(found: readonly OwnedChange[]): Map<string, OwnedChange[]> {
  return Map.groupBy(found, ({ owners }) => owners.map(nameOfOwner).sort().join(" and ") || "nested repositories");
}
