/** The expression of a `find` command. A test that is not modelled has no answer, which spreads as in SQL. @module */

import type { Call } from "../call.ts";
import { isKnown } from "../gaps.ts";
import { Pattern } from "../pattern.ts";
import { baseName, isAmong } from "../text.ts";

export interface FoundEntry {
  readonly path: string;
  readonly depth: number;
  readonly type: "f" | "d" | "l";
}

/** Something that `find` does with a match. */
export interface FindAction {
  readonly name: string;
  readonly words: readonly string[];
  readonly isBatch?: boolean;
}

type Answer = boolean | undefined;
/** `isSure` says that the tests on the way here all had an answer. */
type Test = (entry: FoundEntry, isSure: boolean) => Answer;

const SWITCHES = "-depth -xdev -mount -follow -noleaf -daystart -true -ls -quit -ignore_readdir_race";
const BARE_TESTS = "-readable -writable -executable -nouser -nogroup";
const BYTES: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

export class FindQuery {
  readonly actions: FindAction[] = [];
  hasTests = false;
  deepest = Infinity;
  #shallowest = 0;
  #at = 0;
  #reached = new Map<FindAction | "prune", Answer>();
  readonly #test: Test;

  constructor(readonly call: Call, readonly args: readonly string[]) {
    const test = this.#either();
    this.#test = this.actions.length ? test : both(test, this.#action({ name: "-print", words: [] }));
  }

  judge(entry: FoundEntry, action: FindAction): { reach: Answer; isPruned: boolean } {
    this.call.budget.spend(this.args.length);
    this.#reached = new Map();
    if (entry.depth >= this.#shallowest) this.#test(entry, true);
    return { reach: this.#reached.has(action) && this.#reached.get(action), isPruned: !!this.#reached.get("prune") };
  }

  /** The name patterns that pick matches, and do not rule them out. */
  get names(): string[] {
    const { args } = this, isSkipped = (at: number) => args[at + 1] === "-prune" && args[at + 2] === "-o";
    return args.filter((_, at) => args[at - 1] === "-name" && !isAmong(args[at - 2], "! -not") && !isSkipped(at));
  }

  #takes(words: string): boolean {
    return isAmong(this.args[this.#at], words) && ++this.#at > 0;
  }

  #either(): Test {
    let test = this.#all();
    while (this.#takes("-o -or ,")) test = not(both(not(test), not(this.#all())));
    return test;
  }

  #all(): Test {
    let test: Test = () => true;
    while (this.#at < this.args.length && !isAmong(this.args[this.#at], "-o -or , )")) {
      this.call.budget.spend(1000); // Bounds the depth of the chain of tests.
      if (!this.#takes("-a -and")) test = both(test, this.call.budget.nested(() => this.#one()));
    }
    return test;
  }

  #one(): Test {
    const name = this.args[this.#at++] ?? "";
    if (isAmong(name, SWITCHES)) return () => true;
    if (isAmong(name, "-delete -print -print0")) return this.#action({ name, words: [] });
    if (isAmong(name, "-exec -execdir -ok -okdir")) return this.#command(name);
    if (isAmong(name, "-printf -fprint -fprint0 -fls -fprintf")) {
      return this.#action({ name, words: this.args.slice(this.#at, this.#at += name === "-fprintf" ? 2 : 1) });
    }
    this.hasTests = true;
    if (name === "!" || name === "-not") return not(this.call.budget.nested(() => this.#one()));
    if (name === "-prune") return this.#action("prune");
    if (name === "-empty") return (entry) => this.#isEmpty(entry);
    if (name !== "(") {
      return isAmong(name, BARE_TESTS) ? () => undefined : this.#valued(name, this.args[this.#at++] ?? "");
    }
    const group = this.#either();
    this.#takes(")");
    return group;
  }

  #action(action: FindAction | "prune", answer: () => Answer = () => true): Test {
    if (action !== "prune") this.actions.push(action);
    return (_, isSure) => {
      this.#reached.set(action, isSure || undefined);
      return answer();
    };
  }

  #command(name: string): Test {
    const { args } = this, start = this.#at;
    const isEnd = (at: number) => args[at] === ";" || (args[at] === "+" && args[at - 1] === "{}");
    while (this.#at < args.length && !isEnd(this.#at)) this.#at++;
    this.hasTests = true;
    return this.#action(
      { name, words: args.slice(start, this.#at), isBatch: args[this.#at++] === "+" },
      () => undefined,
    );
  }

  #isEmpty({ path, type }: FoundEntry): boolean {
    const { disk } = this.call, place = this.call.path(path);
    return type === "d" ? disk.list(place)?.length === 0 : disk.stat(place)?.size === 0;
  }

  #valued(name: string, value: string): Test {
    const { call } = this, { disk } = call, stat = (path: string) => disk.stat(call.path(path));
    const time = (path: string) => stat(path)?.mtime?.getTime() ?? NaN;
    if (!isKnown(value)) return () => undefined;
    if (name === "-maxdepth") this.deepest = Number(value);
    else if (name === "-mindepth") this.#shallowest = Number(value);
    else if (name === "-type") return ({ type }) => value.includes(type);
    else if (name === "-newer") return ({ path }) => call.exists(value) ? time(path) > time(value) : undefined;
    else if (name === "-mtime" || name === "-mmin") {
      const unit = name === "-mmin" ? 60_000 : 86_400_000;
      return ({ path }) => compares(Math.floor((Date.now() - time(path)) / unit), value);
    } else if (name === "-size") {
      return ({ path }) => compares(Math.ceil((stat(path)?.size ?? 0) / (BYTES[value.slice(-1)] ?? 512)), value);
    } else if (/^-i?(name|path|wholename)$/.test(name)) {
      const cased = (text: string) => name[1] === "i" ? text.toLowerCase() : text;
      const pattern = new Pattern(cased(value), call.budget), isName = /^-i?name/.test(name);
      return ({ path }) => pattern.matches(cased(isName ? baseName(path) : path));
    } else return () => undefined;
    return () => true;
  }
}

function compares(amount: number, limit: string): boolean {
  const bound = Math.abs(parseInt(limit));
  return limit[0] === "+" ? amount > bound : limit[0] === "-" ? amount < bound : amount === bound;
}

function not(test: Test): Test {
  return (entry, isSure) => {
    const answer = test(entry, isSure);
    return answer === undefined ? undefined : !answer;
  };
}

function both(first: Test, second: Test): Test {
  return (entry, isSure) => {
    const one = first(entry, isSure);
    if (one === false) return false;
    const other = second(entry, isSure && !!one);
    return other && one;
  };
}
