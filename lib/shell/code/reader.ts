/**
 * Reads statements and expressions, far enough to see which texts reach each call. It knows strings, variables,
 * calls and brackets, and takes every statement as run, in the order written.
 *
 * @module
 */

import { LONGEST_PATH } from "../budget.ts";
import { UNKNOWN } from "../gaps.ts";
import { isAmong } from "../text.ts";
import { parameterNames, type Parameters, takeUnpackedNames } from "./bindings.ts";
import { Cursor } from "./cursor.ts";
import { elementOf, memberOf } from "./library.ts";
import type { Program } from "./program.ts";
import type { Token } from "./tokens.ts";
import { listOf, operate, type Value } from "./values.ts";
import { Writes } from "./writes.ts";

/** Is told of each call, and gives its result. */
export type Invoke = (callee: Value, args: readonly Value[]) => Value;

export const DEFINERS = "def function";
const KEYWORDS = "my const let var new await with if elif else while not and or return";
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

export class Reader {
  readonly #variables = new Map<string, Value>();
  #code: Cursor;

  constructor(readonly program: Program, code: Cursor, readonly invoke: Invoke, readonly parameters: Parameters) {
    this.#code = code;
    const file = { texts: [program.file ?? UNKNOWN] };
    for (const name of ["__file__", "__filename", "__FILE__"]) this.#variables.set(name, file);
  }

  /** The expressions up to one of `ends`. Assignments and loop variables among them are remembered. */
  statements(ends = ""): Value[] {
    const code = this.#code, values: Value[] = [];
    for (let next; (next = code.peek()) && !isAmong(next, ends);) {
      if (code.takes(KEYWORDS)) continue;
      if (code.takes("for foreach")) this.#loop();
      else if (code.sees(DEFINERS) && code.peek(2) === "(") this.#define();
      else if ((ends === "" || ends === "}") && this.#unpacks()) continue;
      else if (code.takes("as")) {
        this.#variables.set(code.peek(), values.at(-1) ?? {});
        code.at++;
      } else if (code.isName() && isAmong(code.peek(1), ends === "}" ? "= :" : "=")) {
        code.at += 2;
        const value = this.#expression();
        values.push({ ...value, key: next });
        this.#variables.set(next, { ...value, key: undefined });
      } else if (code.isName() || code.sees('" ( [ {')) values.push(this.#expression());
      else code.at++;
    }
    return values;
  }

  #define(): void {
    const code = this.#code, name = code.peek(1), start = code.at += 2;
    const defaults = code.budget.nested(() => this.#bracket());
    for (const [position, key] of parameterNames(code.tokens.slice(start, code.at)).entries()) {
      const parameter = { ...defaults.find((value) => value.key === key), key };
      this.#variables.set(key, this.parameters.valueOf(name, parameter, position));
    }
  }

  #unpacks(): boolean {
    const code = this.#code, names = takeUnpackedNames(code), start = code.at;
    if (!names) return false;
    const given = this.statements("; \n }"), { args } = this.program;
    let values = given.length > 1 ? given : given[0]?.items ?? [];
    if (given.length === 1 && code.tokens.slice(start, code.at).some(({ text }) => isArgv(text))) {
      // However the arguments are sliced, the last name gets the last.
      values = names.map((_, at) => ({ texts: [args[at + args.length - names.length] ?? UNKNOWN] }));
    }
    names.forEach((name, at) => this.#variables.set(name, values[at] ?? {}));
    return true;
  }

  #loop(): void {
    const code = this.#code, names = ["$_"], marks = this.program.language === "perl" ? "," : ", ( ) [ ]";
    for (; !code.takes("in of") && (code.isName() || code.sees(marks)); code.at++) names.push(code.peek());
    const { texts } = this.#expression();
    for (const name of names) this.#variables.set(name, { texts });
  }

  #expression(): Value {
    const code = this.#code;
    return code.budget.nested(() => {
      while (code.takes("new await"));
      let value = this.#term();
      for (let mark; mark = code.peek(), code.takes("+ / . %");) {
        value = { texts: operate(mark, value, this.#term()).map((text) => code.budget.spendText(text)) };
      }
      return value;
    });
  }

  #bracket(): Value[] {
    const code = this.#code, values = this.statements(CLOSERS[code.tokens[code.at++].text]);
    code.at++;
    return values;
  }

  #term(): Value {
    const code = this.#code, { language } = this.program;
    const accessors = isAmong(language, "perl php") ? ":: ->" : ":: -> .";
    for (let value = this.#atom();;) {
      const next = code.peek();
      if (code.isName(1) && code.peek(1)[0] !== "$" && code.takes(accessors)) {
        value = memberOf(value, code.tokens[code.at++].text, this.program);
      } else if (next === "(") value = this.invoke(value, this.#bracket());
      else if (next === "[" || (next === "{" && value.name === "$ENV")) {
        value = elementOf(value, this.#bracket()[0], this.program);
      } else if (isAmong(language, "perl ruby") && (next === '"' || code.isName()) && Writes.knows(value.name)) {
        value = this.invoke(value, code.budget.nested(() => this.statements("; \n } ) or if unless for")));
      } else return value;
    }
  }

  #atom(): Value {
    const code = this.#code, token = code.tokens[code.at];
    if (code.sees("( [ {")) {
      const items = this.#bracket();
      return items.length === 1 && token.text === "(" ? items[0] : listOf(items);
    }
    if (!token || token.kind === "mark") return {};
    code.at++;
    if (token.kind === "name") {
      if (isArgv(token.text)) return memberOf({}, "argv", this.program);
      return this.#variables.get(token.text) ?? { name: token.text };
    }
    const value = { texts: this.#filledIn(token) };
    if (token.kind === "command") this.invoke({ name: "system" }, [value]);
    return value;
  }

  /** The texts of a string, with the expressions in its holes worked out. */
  #filledIn({ text, holes }: Token): readonly string[] {
    if (!holes || text.length > LONGEST_PATH) return [text];
    const outer = this.#code;
    const texts = text.split(holes).reduce<readonly string[]>((before, piece, position) => {
      if (position % 2) this.#code = new Cursor(piece, this.program.language, outer.budget);
      return operate("+", { texts: before }, position % 2 ? this.#expression() : { texts: [piece] });
    }, [""]);
    this.#code = outer;
    return texts;
  }
}

function isArgv(name: string): boolean {
  return isAmong(name, "argv ARGV $argv $ARGV @ARGV");
}
