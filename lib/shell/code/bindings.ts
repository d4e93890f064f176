/** The names that a short program gives to several values at once: by unpacking them, or as parameters. @module */

import { isAmong } from "../values.ts";
import { textsOf, type Value } from "./expressions.ts";
import type { Token } from "./tokens.ts";

const MOST_NAMES = 8;
const MOST_CALLS = 64;

/** The names in `a, b = …` or `[, a, b] = …`, if that begins at `at`, and how many tokens lead up to the value. */
export function unpackingAt(tokens: readonly Token[], at: number): { names: string[]; length: number } | undefined {
  if (at > 0 && !/^([;\n{]|const|let|var|my)$/.test(tokens[at - 1].text)) return undefined;
  const ahead = tokens.slice(at, at + 2 * MOST_NAMES).map(({ kind, text }) => kind === "string" ? '"' : text);
  const length = ahead.indexOf("=") + 1,
    [, list] = /^[[(]?([$\w]*,[$\w,]*)[\])]?=$/.exec(ahead.slice(0, length).join("")) ?? [];
  return list ? { names: list.split(","), length } : undefined;
}

/** What a program passes to its own functions. A parameter stands for every value that any call gives it. */
export class Parameters {
  readonly #calls = new Map<string, (readonly Value[])[]>();

  static areDefinedBy({ kind, text }: Token): boolean {
    return kind === "name" && isAmong(text, "def function");
  }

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
