/** The names that a short program gives to several values at once: by unpacking them, or as parameters. @module */

import { isAmong } from "../text.ts";
import type { Cursor } from "./cursor.ts";
import type { Token } from "./tokens.ts";
import { textsOf, type Value } from "./values.ts";

const MOST_NAMES = 8;
const MOST_CALLS = 64;

/** Moves past `a, b =` or `[, a, b] =`, if a statement begins with that, and gives the names. */
export function takeUnpackedNames(code: Cursor): string[] | undefined {
  if (code.at > 0 && !isAmong(code.peek(-1), "; \n { const let var my")) return undefined;
  const names = [""];
  let ahead = code.sees("[ (") ? 1 : 0;
  for (; names.length <= MOST_NAMES; ahead++) {
    if (code.peek(ahead) === ",") names.push("");
    else if (code.isName(ahead) && !names.at(-1)) names[names.length - 1] = code.peek(ahead);
    else break;
  }
  if (isAmong(code.peek(ahead), "] )")) ahead++;
  if (names.length < 2 || code.peek(ahead) !== "=") return undefined;
  code.at += ahead + 1;
  return names;
}

/** The names in a function's list of parameters, which begins with its bracket. */
export function parameterNames(list: readonly Token[]): string[] {
  return list.filter(({ kind, text }, at) => kind === "name" && text !== "self" && isAmong(list[at - 1].text, "( ,"))
    .map(({ text }) => text);
}

/** What a program passes to its own functions. A parameter stands for every value that any call gives it. */
export class Parameters {
  readonly #calls = new Map<string, (readonly Value[])[]>();

  noteCall(name: string, args: readonly Value[]): void {
    const calls = this.#calls.getOrInsert(name, []);
    if (calls.length < MOST_CALLS) calls.push(args);
  }

  /** `parameter` has its name as the key, and its default as the value. */
  valueOf(name: string, parameter: Value, position: number): Value {
    const given = (args: readonly Value[]) =>
      args.find(({ key }) => key === parameter.key) ??
        args.filter(({ key }) => !key)[position] ?? parameter;
    const values = this.#calls.get(name)?.map(given) ?? [];
    return values.length === 1
      ? { ...values[0], key: undefined }
      : { texts: [...new Set(values.flatMap(textsOf))].slice(0, MOST_CALLS) };
  }
}
