import { parseArgs } from "node:util";
import { ProjectLockError } from "../errors.ts";
import { quoted } from "../text.ts";
import type { Command, Invocation } from "./command.ts";

/** Reads a command's arguments by its description. */
export function parseInvocation(command: Command, args: readonly string[]): Invocation {
  const cut = command.runsCommand && args.includes("--") ? args.indexOf("--") : args.length;
  const types = Object.entries(command.options).map(([name, { value, optional }]) =>
    [name, { type: value && !optional ? "string" : "boolean" }] as const
  );
  const { tokens } = parseArgs({
    args: args.slice(0, cut),
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });

  const operands: string[] = [];
  const given = new Map<string, string[]>();
  for (const [position, token] of tokens.entries()) {
    if (token.kind === "positional") operands.push(token.value);
    if (token.kind !== "option") continue;
    const { name, rawName } = token;
    if (!Object.hasOwn(command.options, name)) {
      throw usage(`Unknown option ${quoted(rawName)}${suggestion(name, Object.keys(command.options), "--")}`);
    }
    const option = command.options[name];
    let value = token.value;
    // Optional values are durations, so `--wait 5m` can be told from `--wait PATH`.
    const next = tokens[position + 1];
    if (option.optional && !value && next?.kind === "positional" && /^(?:[\d.]+[dhms])+$/i.test(next.value)) {
      value = next.value;
      tokens.splice(position + 1, 1);
    }
    const swallowedOption = !token.inlineValue && value?.startsWith("--") && value.slice(2) in command.options;
    if (option.value && !option.optional && (value === undefined || swallowedOption)) {
      throw usage(`${rawName} needs a value: ${option.value}`);
    }
    if (!option.value && value !== undefined) throw usage(`${rawName} takes no value`);
    if (option.choices && !option.choices.includes(value!)) {
      throw usage(`${rawName} must be one of ${option.choices.join(", ")}, not ${quoted(value!)}`);
    }
    given.set(name, [...given.get(name) ?? [], value ?? ""]);
  }
  const surplus = operands[command.mostOperands ?? 1];
  const hint = command.runsCommand ? ". The command to run goes after --" : "";
  if (surplus !== undefined) throw usage(`Unexpected argument ${quoted(surplus)}${hint}`);

  return {
    operands,
    rest: args.slice(cut + 1),
    json: given.has("json"),
    has: (name) => given.has(name),
    value: (name) => given.get(name)?.at(-1),
    values: (name) => given.get(name) ?? [],
  };
}

export function usage(message: string): ProjectLockError {
  return new ProjectLockError("usage", message);
}

/** ". Did you mean …?" for the candidate nearest to a mistyped word, or nothing. */
export function suggestion(word: string, candidates: readonly string[], prefix = ""): string {
  const distance = (candidate: string) => (candidate.startsWith(word) ? 1 : editDistance(word.slice(0, 40), candidate));
  const nearest = candidates.toSorted((a, b) => distance(a) - distance(b))[0];
  return nearest && distance(nearest) <= 2 ? `. Did you mean ${prefix}${nearest}?` : "";
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const replace = previous[column - 1] + Number(a[row - 1] !== b[column - 1]);
      current.push(Math.min(replace, previous[column] + 1, current[column - 1] + 1));
    }
    previous = current;
  }
  return previous[b.length];
}
