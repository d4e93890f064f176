import { readRescued, rescued, restore } from "../api/rescue.ts";
import { below, canonical, isWithin } from "../checkout/paths.ts";
import { findCheckout } from "../checkout/repository.ts";
import { formatDuration } from "../duration.ts";
import { timestamp } from "../holds/marker.ts";
import type { RescueEntry } from "../holds/rescue.ts";
import { print, printJson, printRaw } from "../output.ts";
import { inline, quoted } from "../text.ts";
import { suggestion, usage } from "../usage.ts";
import { type Command, type Invocation, JSON_OPTION } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { shortPath } from "./display/short.ts";

const USUAL_LIMIT = 50;

const ACTIONS: Record<string, (operands: string[], invocation: Invocation) => void | Promise<void>> = {
  list([path, ...more], { json, has, number }) {
    if (more.length) throw usage("Name one file or directory to list");
    const limit = number("limit") ?? (json ? undefined : USUAL_LIMIT);
    const entries = rescued(path ?? (has("all") ? undefined : findCheckout(canonical("."))?.root ?? "."), limit);
    if (json) return printJson(entries.map(asJson));
    if (!entries.length) return print(has("all") ? "Nothing is saved." : "Nothing is saved from here. Try --all.");
    for (const line of layOut([["ID", "AGE", "BYTES", "FILE", "SAVED BEFORE"], ...entries.map(row)])) print(line);
    if (entries.length === limit) print("There may be more: name a path, or raise --limit.");
  },

  async show([which, ...more], { json }) {
    if (!which || more.length) throw usage("Name one entry, by its id or its file");
    const { entry, bytes } = await readRescued(idOrPath(which));
    if (json) printJson({ ...asJson(entry), base64: bytes.toBase64() });
    else if (!Deno.stdout.isTerminal()) printRaw(bytes);
    else printRaw(new TextDecoder().decode(bytes).replace(/[^\t\r\n]+|\r(?!\n)/g, inline));
  },

  async restore(which, { json, has, value }) {
    if (!which.length) throw usage("Name what to restore, by id or by file. See: project-lock rescue list");
    const entries = await restore(which.map(idOrPath), { to: value("to"), all: has("all") });
    if (json) printJson(entries.map(asJson));
    else for (const { id, path } of entries) print(`RESTORED ${path} from ${id}`);
  },
};

const OPTION_ACTIONS: Record<string, string[]> = { all: ["list", "restore"], limit: ["list"], to: ["restore"] };

export const command: Command = {
  summary: "Bring back uncommitted content that was overwritten or discarded",
  operands: "[list [PATH] | show ID|FILE | restore ID|FILE…]",
  mostOperands: Infinity,
  words: Object.keys(ACTIONS),
  options: {
    all: { about: "list: in every project. restore: all that the same call lost" },
    limit: { value: "N", about: `list: how many of the newest (default ${USUAL_LIMIT})` },
    to: { value: "FILE", about: "restore: write here instead" },
    json: JSON_OPTION,
  },
  examples: ["rescue list", "rescue show 12", "rescue restore src/app.ts", "rescue restore 12 --all"],
  async run(invocation) {
    const [action = "list", ...operands] = invocation.operands;
    if (!Object.hasOwn(ACTIONS, action)) {
      throw usage(
        `Unknown action ${quoted(action)}${suggestion(action, Object.keys(ACTIONS)) || ". Use list, show or restore"}`,
      );
    }
    const misplaced = Object.keys(OPTION_ACTIONS).find((name) =>
      invocation.has(name) && !OPTION_ACTIONS[name].includes(action)
    );
    if (misplaced) throw usage(`--${misplaced} does not go with ${action}`);
    await ACTIONS[action](operands, invocation);
    return 0;
  },
};

/** A file whose name is a number is written `./12`. */
function idOrPath(word: string): number | string {
  return /^\d{1,15}$/.test(word) ? Number(word) : word;
}

function asJson(entry: RescueEntry): object {
  return { ...entry, at: timestamp(entry.at) };
}

function row({ id, at, size, path, source, cause }: RescueEntry): string[] {
  const here = canonical(".");
  const file = isWithin(path, here) ? below(path, here) : shortPath(path);
  const origin = { file: "", index: " (staged)", stash: " (stashed)" }[source];
  return [String(id), formatDuration(Date.now() - at), String(size), file + origin, cause.slice(0, 60)];
}
