/**
 * Reads a short program in any scripting language, far enough to see which paths reach the functions that write.
 * It knows strings, variables, calls and brackets, and takes every statement as run, in the order written.
 *
 * @module
 */

import type { Call } from "../call.ts";
import { assumeConventions } from "../programs/unknown.ts";
import { dirName, isAmong, UNKNOWN } from "../values.ts";
import { Parameters, unpackingAt } from "./bindings.ts";
import { combined, joined, resultOf, textsOf, type Value } from "./expressions.ts";
import { hasForeignCode } from "./imports.ts";
import { type Language, type Token, tokensOf } from "./tokens.ts";
import { Writes } from "./writes.ts";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const KEYWORDS = "my const let var new await with if elif else while not and or return";
const STEPS_PER_TOKEN = 20;

export class Reader {
  readonly #variables = new Map<string, Value>();
  readonly #writes: Writes;
  readonly #printed: Value[] = [];
  #parameters = new Parameters();
  /** A first reading only learns what the program passes to its own functions. */
  #isFirstReading = false;
  #tokens: Token[] = [];
  #at = 0;

  /** `file` is where the code lies, if it is not on the command line. */
  constructor(
    readonly call: Call,
    readonly language: Language,
    readonly args: readonly string[],
    readonly file?: string,
  ) {
    this.#writes = new Writes(call, !!file);
    for (const name of ["__file__", "__filename", "__FILE__"]) this.#variables.set(name, { texts: [file ?? UNKNOWN] });
  }

  /** With `printsResult`, the value of the last statement is the output. */
  read(code: string, printsResult = false): void {
    const tokens = this.#load(code);
    if (hasForeignCode(this.call.within(this.file && dirName(this.file)), this.language, tokens)) {
      assumeConventions(this.call, this.args);
    }
    if (tokens.some(Parameters.areDefinedBy)) this.#parameters = this.#parametersIn(tokens);
    const statements = this.#items(""), printed = printsResult ? statements.slice(-1) : this.#printed;
    if (!this.file && printed.length === 1 && printed[0].texts?.length === 1 && !printed[0].items) {
      this.call.printsLines(() => textsOf(printed[0]));
    }
    const mentioned = tokens.flatMap(({ kind, text }) => kind === "string" && /^[^\n]*\//.test(text) ? [text] : []);
    this.#writes.finish(this.file ? [] : [...mentioned, ...this.args]);
  }

  #parametersIn(tokens: Token[]): Parameters {
    const first = new Reader(this.call, this.language, this.args, this.file);
    [first.#tokens, first.#isFirstReading] = [tokens, true];
    first.#items("");
    return first.#parameters;
  }

  #load(code: string): Token[] {
    [this.#tokens, this.#at] = [[], 0];
    for (const token of tokensOf(code, this.language)) {
      this.call.disk.budget.spend(STEPS_PER_TOKEN);
      this.#tokens.push(token);
    }
    return this.#tokens;
  }

  #peek(ahead = 0): string {
    const token = this.#tokens[this.#at + ahead];
    this.call.disk.budget.spend(1);
    return !token ? "" : token.kind === "name" || token.kind === "mark" ? token.text : '"';
  }

  /** The expressions up to one of `ends`. Assignments and loop variables among them are remembered. */
  #items(ends: string): Value[] {
    const items: Value[] = [];
    for (let next; (next = this.#peek()) && !ends.split(" ").includes(next);) {
      if (next === "for" || next === "foreach") this.#loop();
      else if (isAmong(next, KEYWORDS)) this.#at++;
      else if (Parameters.areDefinedBy(this.#tokens[this.#at]) && this.#peek(2) === "(") this.#define();
      else if ((ends === "" || ends === "}") && this.#unpacks()) continue;
      else if (next === "as") {
        this.#variables.set(this.#peek(1), items.at(-1) ?? {});
        this.#at += 2;
      } else if (/^[$\w]/.test(next) && (this.#peek(1) === "=" || (this.#peek(1) === ":" && ends === "}"))) {
        this.#at += 2;
        items.push({ ...this.#expression(), key: next });
        this.#variables.set(next, { ...items.at(-1), key: undefined });
      } else if (/^([$@]?\w|["([{])/.test(next)) items.push(this.#expression());
      else this.#at++;
    }
    return items;
  }

  #define(): void {
    const name = this.#peek(1);
    this.#at += 2;
    const start = this.#at, defaults = this.call.disk.budget.nested(() => this.#bracket()).filter(({ key }) => key);
    const names = this.#tokens.slice(start, this.#at).filter(({ kind, text }, at, all) =>
      kind === "name" && text !== "self" && "(,".includes(all[at - 1].text)
    );
    for (const [position, { text }] of names.entries()) {
      const parameter = { ...defaults.find(({ key }) => key === text), key: text };
      this.#variables.set(text, this.#parameters.valueOf(name, parameter, position));
    }
  }

  #unpacks(): boolean {
    const { names, length } = unpackingAt(this.#tokens, this.#at) ?? {};
    if (!names) return false;
    const start = this.#at += length!, given = this.#items("; \n }");
    // However the arguments are sliced, the last name gets the last.
    const isArgv = given.length === 1 && this.#tokens.slice(start, this.#at).some(({ text }) => /^@?argv$/i.test(text));
    const values = isArgv
      ? names.map((_, at) => ({ texts: [this.args[at + this.args.length - names.length] ?? UNKNOWN] }))
      : given.length > 1
      ? given
      : given[0]?.items ?? [];
    names.forEach((name, at) => this.#variables.set(name, values[at] ?? {}));
    return true;
  }

  #loop(): void {
    const names: string[] = [];
    for (this.#at++; /^[$\w(),[\]]/.test(this.#peek()) && !isAmong(this.#peek(), "in of"); this.#at++) {
      if (this.language === "perl" && this.#peek() === "(") break;
      names.push(this.#peek());
    }
    if (isAmong(this.#peek(), "in of")) this.#at++;
    const { texts } = this.#expression();
    for (const name of [...names, "$_"]) this.#variables.set(name, { texts });
  }

  #expression(): Value {
    return this.call.disk.budget.nested(() => {
      while (isAmong(this.#peek(), "new await")) this.#at++;
      let value = this.#term();
      for (let mark; isAmong(mark = this.#peek(), "+ / . %");) {
        this.#at++;
        const left = textsOf(value), right = textsOf(this.#term());
        const format = (text: string, item: string) => text.replace(/%\w/, () => item).replace(/%\w/g, UNKNOWN);
        value = { texts: combined(left, right, mark === "/" ? joined : mark === "%" ? format : (a, b) => a + b) };
        value.texts!.forEach((text) => this.call.disk.budget.spendText(text));
      }
      return value;
    });
  }

  #bracket(): Value[] {
    const items = this.#items(CLOSERS[this.#tokens[this.#at++].text]);
    this.#at++;
    return items;
  }

  #term(): Value {
    let value = this.#atom();
    const hasBareCalls = this.language === "perl" || this.language === "ruby";
    const joinsWithDot = this.language === "perl" || this.language === "php";
    for (let next; (next = this.#peek());) {
      if ((isAmong(next, ":: ->") || (next === "." && !joinsWithDot)) && /^\w/.test(this.#peek(1))) {
        value = this.#member(value, this.#peek(1));
        this.#at += 2;
      } else if (next === "(") value = this.#invoke(value, this.#bracket());
      else if (next === "[" || (next === "{" && value.name === "$ENV")) value = this.#element(value, this.#bracket());
      else if (hasBareCalls && /^("|[$@]?\w)/.test(next) && Writes.knows(value.name)) {
        value = this.#invoke(value, this.call.disk.budget.nested(() => this.#items("; \n } ) or if unless for")));
      } else break;
    }
    return value;
  }

  #atom(): Value {
    const token = this.#tokens[this.#at];
    if (!token || (token.kind === "mark" && !CLOSERS[token.text])) return {};
    if (token.kind === "mark") {
      const items = this.#bracket();
      return items.length === 1 && token.text === "("
        ? items[0]
        : { items, texts: items.flatMap(textsOf).slice(0, 64) };
    }
    this.#at++;
    if (token.kind === "name") {
      if (/^[$@]?argv$/i.test(token.text)) return this.#member({}, "argv");
      return this.#variables.get(token.text) ?? { name: token.text };
    }
    const texts = this.#filledIn(token);
    if (token.kind === "command") this.#invoke({ name: "system" }, [{ texts }]);
    return { texts };
  }

  #filledIn({ text, holes }: Token): readonly string[] {
    if (!holes || text.length > 1024) return [text];
    const [tokens, at] = [this.#tokens, this.#at];
    const texts = text.split(holes).reduce<readonly string[]>((before, piece, position) => {
      if (position % 2) this.#load(piece);
      return combined(before, position % 2 ? textsOf(this.#expression()) : [piece], (a, b) => a + b);
    }, [""]);
    [this.#tokens, this.#at] = [tokens, at];
    return texts;
  }

  #member(owner: Value, name: string): Value {
    if (name === "argv" || (name === "args" && owner.name === "Deno")) return { name: "argv", texts: this.args };
    if (owner.name === "env") return this.#element(owner, [{ texts: [name] }]);
    if (name === "parent") return { texts: textsOf(owner).map((path) => `${path}/..`) };
    return { name, owner };
  }

  #element(owner: Value, [index = {}]: Value[]): Value {
    const key = index.texts?.[0] ?? index.name ?? "";
    if (/^\$?env(iron)?$/i.test(owner.name ?? "")) {
      if (key === "get") return { name: "getenv" };
      return { texts: [this.call.shell.get(key) ?? UNKNOWN] };
    }
    if (owner.name !== "argv") return {};
    // Python, Node and PHP put the program first.
    const position = Number(key) - (isAmong(this.language, "perl ruby") ? 0 : 1) -
      +(this.language === "javascript" && !!this.file);
    return { texts: [this.args[position] ?? UNKNOWN] };
  }

  #invoke(callee: Value, args: Value[]): Value {
    if (this.#isFirstReading) this.#parameters.noteCall(callee.name ?? "", args);
    else this.#writes.follow(callee, args);
    if (isAmong(callee.name, "print log")) this.#printed.push(args.length === 1 ? args[0] : {});
    return resultOf(callee, args, this.#writes.call);
  }
}
