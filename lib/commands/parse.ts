/** Reads a command line. `parseArgs` is not used: loading `node:util` would add a fifth to every command's time. @module */

import { quoted } from "../text.ts";
import { requireCount, suggestion, usage } from "../usage.ts";
import type { Command, Invocation } from "./command.ts";

/** Optional values are durations. This tells them from operands, and takes in `30` and `5min` to say what is wrong. */
const MEANT_AS_DURATION = /^(?:\.?\d[\d.]* ?(?:ms|[dhms]|(?:sec(?:ond)?|min(?:ute)?|hr|hour|day)s?) ?|\d[\d.]*$)+$/i;

/** Reads a command's arguments by its description. */
export function parseInvocation(command: Command, args: readonly string[]): Invocation {
  const cut = args.includes("--") ? args.indexOf("--") : args.length;
  const [words, tail] = [args.slice(0, cut), args.slice(cut + 1)];
  const operands: string[] = [];
  const given = new Map<string, string[]>();
  while (words.length) {
    const word = words.shift()!;
    if (word === "-" || !word.startsWith("-")) operands.push(word);
    else {
      const [name, value] = readOption(command, word, words, !operands.length && command.operands === "[ID]");
      given.set(name, [...given.get(name) ?? [], value]);
    }
  }
  if (!command.runsCommand) operands.push(...tail);
  const surplus = operands[command.mostOperands ?? 1];
  const hint = command.runsCommand ? ". The command to run goes after --" : "";
  if (surplus !== undefined) throw usage(`Unexpected argument ${quoted(surplus)}${hint}`);

  const value = (name: string) => given.get(name)?.at(-1);
  return {
    operands,
    rest: command.runsCommand ? tail : [],
    json: given.has("json"),
    has: (name) => given.has(name),
    value,
    number(name) {
      const text = value(name);
      const number = text === undefined ? undefined : /^\d+$/.test(text) ? Number(text) : NaN;
      requireCount(number, `value of --${name}`);
      return number;
    },
    values: (name) => given.get(name) ?? [],
  };
}

/** The name and value of the option in `word`. A value that stands apart is taken out of `following`. */
function readOption({ options }: Command, word: string, following: string[], awaitsId: boolean): [string, string] {
  const [flag] = word.split("=", 1);
  const name = flag.replace(/^--?/, "");
  if (!flag.startsWith("--") || !Object.hasOwn(options, name)) {
    throw usage(`Unknown option ${quoted(flag)}${suggestion(name, Object.keys(options), "--") || ". See --help"}`);
  }
  const { value: placeholder, optional, choices } = options[name];
  if (!placeholder && word !== flag) throw usage(`${flag} takes no value`);
  if (!placeholder) return [name, ""];

  const [next = ""] = following;
  const isValue = optional
    ? MEANT_AS_DURATION.test(next) && !(awaitsId && /^\d+$/.test(next))
    : !(next.startsWith("--") && Object.hasOwn(options, next.slice(2).split("=")[0]));
  const value = word !== flag ? word.slice(flag.length + 1) : isValue ? following.shift() : undefined;
  if (value === undefined && !optional) throw usage(`${flag} needs a value: ${placeholder}`);
  if (choices && !choices.includes(value!)) {
    throw usage(`${flag} must be one of ${choices.join(", ")}, not ${quoted(value!)}`);
  }
  return [name, value ?? ""];
}
