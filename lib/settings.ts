/** Settings: the environment first, then the checkout's `.project-lock.json`, then the user's `config.json`. @module */

// `jsonc-parser`, which `install` needs for its edits, would cost every hook call half a millisecond to load.
import stripJsonComments from "strip-json-comments";
import { absolute, childOf, homeDirectory, processEnvironment as env, WINDOWS } from "./checkout/paths.ts";
import { parseSeconds, SECOND } from "./duration.ts";
import { messageOf } from "./errors.ts";
import { readText } from "./files.ts";
import { isObject, type JsonObject } from "./json.ts";
import { quoted } from "./text.ts";

export interface Settings {
  readonly enforce: "deny" | "warn" | "off";
  readonly claim: "checkout" | "files" | "start" | "explicit";
  readonly guard: "on" | "off";
  /** In milliseconds. */
  readonly leaseTtl: number;
  /** Whether the hook takes and honours leases. */
  readonly leases: boolean;
  /** Commands that the user declares harmless, as leading words. */
  readonly readOnly: readonly string[];
  /** One line for each value that was passed over. */
  readonly problems: readonly string[];
}

interface Source {
  readonly name: string;
  readonly values: JsonObject;
}

const KEYS = ["enforce", "claim", "guard", "leaseTtl", "readOnly", "$schema"];
const LARGEST_FILE = 1 << 20;

export function configDirectory(): string {
  const base = (WINDOWS && env("APPDATA")) || env("XDG_CONFIG_HOME");
  return absolute(`${base ?? `${homeDirectory() ?? ""}/.config`}/project-lock`, "/");
}

/** Whether the environment turns the hook off, whatever the files say. */
export function isOffEverywhere(): boolean {
  return env("PROJECT_LOCK_ENFORCE")?.trim().toLowerCase() === "off";
}

/** The settings that hold at `root`, or outside any project. */
export function loadSettings(root?: string): Settings {
  const problems: string[] = [];
  const paths = [...root ? [childOf(root, ".project-lock.json")] : [], `${configDirectory()}/config.json`];
  const files = paths.map((path) => ({ name: quoted(path), values: readSettingsFile(path, problems) }));

  function setting<T>(key: string, variables: string[], read: (value: unknown) => T, fallback: T): T {
    const environment = variables.map((name) => ({ name, values: { [key]: env(name) } }));
    const source: Source | undefined = [...environment, ...files].find(({ values }) => values[key] !== undefined);
    try {
      return source ? read(source.values[key]) : fallback;
    } catch (error) {
      problems.push(`Ignored ${key} from ${source!.name} and used the default: ${messageOf(error)}`);
      return fallback;
    }
  }
  const choice = <const T extends string>(key: string, variable: string, choices: T[]) =>
    setting(key, [variable], (value) => oneOf(choices, value), choices[0]);

  const claim = choice("claim", "PROJECT_LOCK_CLAIM", ["checkout", "files", "start", "explicit"]);
  return {
    enforce: choice("enforce", "PROJECT_LOCK_ENFORCE", ["deny", "warn", "off"]),
    claim,
    guard: choice("guard", "PROJECT_LOCK_GUARD", ["on", "off"]),
    leaseTtl: setting("leaseTtl", ["PROJECT_LOCK_LEASE_TTL", "CC_LEASE_HEARTBEAT_TTL"], timeToLive, 180 * SECOND),
    leases: env("CC_LEASE_DISABLE") !== "1",
    readOnly: setting("readOnly", [], commands, []),
    problems,
  };
}

function readSettingsFile(path: string, problems: string[]): JsonObject {
  try {
    const text = readText(path);
    if (text === undefined) return {};
    if (text.length > LARGEST_FILE) throw new Error("it is larger than 1 MB");
    const json = stripJsonComments(text, { trailingCommas: true });
    const values: unknown = json.trim() ? JSON.parse(json) : {};
    if (!isObject(values)) throw new Error("it does not hold a JSON object");
    return Object.fromEntries(
      Object.entries(values).map(([written, value]) => {
        const key = KEYS.find((known) => known.toLowerCase() === written.trim().toLowerCase());
        if (!key) problems.push(`Ignored the unknown setting ${quoted(written)} in ${quoted(path)}`);
        return [key, value];
      }),
    );
  } catch (error) {
    problems.push(`Ignored ${quoted(path)}: ${messageOf(error)}`);
    return {};
  }
}

function oneOf<T extends string>(choices: T[], value: unknown): T {
  const word = typeof value === "boolean" ? (value ? "on" : "off") : String(value).trim().toLowerCase();
  if (choices.includes(word as T)) return word as T;
  throw new Error(`it must be one of ${choices.join(", ")}, not ${quoted(String(value))}`);
}

function timeToLive(value: unknown): number {
  return parseSeconds(String(value).trim(), "value");
}

function commands(value: unknown): string[] {
  if (Array.isArray(value) && value.every((item) => typeof item === "string" && item.trim())) return value;
  throw new Error('it must be a list of commands, such as ["just status"]');
}
