/** The three ways in which clients are told of a hook: a shared hook table, a hook file and a plugin. @module */

import { getNodeValue } from "jsonc-parser";
import { ProjectLockError } from "../errors.ts";
import { canonicalJson, type JsonObject } from "../json.ts";
import { append, hasSiblings, member, type Node, parseObject, properties, remove, replace } from "./jsonc.ts";
import { type HookCommand, isHookCommand, type Shell } from "./launch.ts";
import { readAsset } from "./scripts.ts";

/** A client runs the call unguarded once the hook is overdue, so this leaves room for the largest discard. */
export const HOOK_SECONDS = 30;

/** Edits the text of one settings file. A file that is not there has the empty text. */
export interface Wiring {
  add(text: string, command: HookCommand): string | Promise<string>;
  /** Returns the empty text if nothing else is left. */
  remove(text: string): string;
  /** The installed command that judges tool calls. */
  gate(text: string): string | undefined;
}

/** What an event's entry says besides the command. */
export type Registration = JsonObject & { readonly matcher?: string };

/** `hooks.EVENT[].hooks[]`, in a file that holds other people's settings too. */
export function hookTable(shell: Shell, gateEvent: string, events: Readonly<Record<string, Registration>>): Wiring {
  return {
    add(text, command) {
      text = removeHandlers(text.trim() ? text : "{}\n", (event, nth) => nth > 0 || !Object.hasOwn(events, event));
      for (const [event, { matcher, ...options }] of Object.entries(events)) {
        const handler = { type: "command", command: command(shell, event), ...options };
        text = register(text, event, { ...matcher && { matcher }, hooks: [handler] });
      }
      return text;
    },
    remove(text) {
      const rest = removeHandlers(text, () => true);
      return rest !== text && rest === "{}\n" ? "" : rest;
    },
    gate: (text) => member(ourHandlers(text).find(({ event }) => event === gateEvent)?.handler, "command")?.value,
  };
}

export function ourHandlers(text: string): { event: string; nth: number; group: Node; handler: Node }[] {
  const table = text.trim() ? member(parseObject(text), "hooks") : undefined;
  return [...new Map(properties(table))].flatMap(([event, groups]) =>
    (groups.children ?? [])
      .flatMap((group) => (member(group, "hooks")?.children ?? []).map((handler) => ({ event, group, handler })))
      .filter(({ handler }) => isHookCommand(String(member(handler, "command")?.value)))
      .map((found, nth) => ({ ...found, nth }))
  );
}

function removeHandlers(text: string, unwanted: (event: string, nth: number) => boolean): string {
  for (;;) {
    const found = ourHandlers(text).find(({ event, nth }) => unwanted(event, nth));
    if (!found) return text;
    text = remove(text, hasSiblings(found.handler) ? found.handler : found.group);
  }
}

/** Codex trusts a hook by its position and content, so ours goes last, and once there is changed in place or not at all. */
function register(text: string, event: string, group: JsonObject): string {
  const found = ourHandlers(text).find((handler) => handler.event === event);
  if (found && !hasSiblings(found.handler)) {
    return canonicalJson(getNodeValue(found.group)) === canonicalJson(group) ? text : replace(text, found.group, group);
  }
  if (found) text = remove(text, found.handler);
  const root = parseObject(text);
  const table = member(root, "hooks");
  if (!table) return append(text, root, { [event]: [group] }, "hooks");
  if (table.type !== "object") throw new ProjectLockError("failed", `its "hooks" is not an object`);
  const groups = member(table, event);
  if (!groups) return append(text, table, [group], event);
  if (groups.type !== "array") throw new ProjectLockError("failed", `its "hooks.${event}" is not a list`);
  return append(text, groups, group);
}

/** Copilot's format, in a file of our own. */
export function hookFile(shell: Shell, gateEvent: string, events: readonly string[]): Wiring {
  const key = shell === "sh" ? "bash" : "powershell";
  const commandOf = (text: string) =>
    member(member(member(parseObject(text), "hooks"), gateEvent)?.children?.[0], key)?.value;
  return ownFile(commandOf, (command) => {
    const hooks = events.map((
      event,
    ) => [event, [{ type: "command", [key]: command(shell, event), timeoutSec: HOOK_SECONDS }]]);
    return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
  });
}

/** OpenCode runs no commands, only plugins. */
export function plugin(shell: Shell, gateEvent: string, events: readonly string[]): Wiring {
  const declaration = /(?<=^const COMMANDS = )\{.*?\}(?=;\r?$)/ms;
  const commandOf = (text: string) => member(parseObject(declaration.exec(text)?.[0] ?? "{}"), gateEvent)?.value;
  return ownFile(commandOf, async (command) => {
    const commands = Object.fromEntries(events.map((event) => [event, command(shell, event)]));
    const template = await readAsset("lib/install/opencode_plugin.js");
    return template.replace(declaration, () => JSON.stringify(commands, null, 2));
  });
}

function ownFile(
  commandOf: (text: string) => string | undefined,
  content: (command: HookCommand) => string | Promise<string>,
): Wiring {
  return {
    async add(text, command) {
      if (text.trim() && !isHookCommand(text)) throw new ProjectLockError("failed", "project-lock did not write it");
      const wanted = await content(command);
      return text.replaceAll("\r\n", "\n") === wanted ? text : wanted;
    },
    remove: (text) => isHookCommand(text) ? "" : text,
    gate: (text) => isHookCommand(text) ? commandOf(text) : undefined,
  };
}
