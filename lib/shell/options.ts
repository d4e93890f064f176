/** Splits a program's arguments into options and operands. Lists of option names are separated by spaces. @module */

import { isAmong, splitAtEquals } from "./text.ts";

/** Keeps a long text that starts with a dash from becoming as many options. */
const MOST_LETTERS = 32;

export interface Syntax {
  /** Options whose value is optional, and so has to be attached: `-i.bak`. */
  readonly attached?: string;
  /** The first operand ends the options. */
  readonly ordered?: boolean;
  /** `-abc` is one option, and not `-a -b -c`. */
  readonly words?: boolean;
}

export class Options {
  readonly operands: string[] = [];
  /** Where each operand stands among the arguments. */
  readonly positions: number[] = [];
  /** How many operands come before `--`, if there is one. */
  readonly beforeDashes?: number;
  readonly given: [name: string, value?: string][] = [];

  /** `valued` names the options that take a value. */
  constructor(args: readonly string[], valued = "", { attached = "", ordered, words }: Syntax = {}) {
    let isOver = false;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at];
      if (isOver || arg[0] !== "-" || arg === "-") {
        this.operands.push(arg);
        this.positions.push(at);
        isOver ||= !!ordered;
      } else if (arg === "--") {
        isOver = true;
        this.beforeDashes = this.operands.length;
      } else if (words || arg[1] === "-") {
        const [name, value] = splitAtEquals(arg);
        this.given.push([name, value ?? (isAmong(name, valued) ? args[++at] : undefined)]);
      } else {
        for (let letter = 1; letter < Math.min(arg.length, MOST_LETTERS); letter++) {
          const name = `-${arg[letter]}`, rest = arg.slice(letter + 1);
          const value = isAmong(name, valued) ? rest || args[++at] : isAmong(name, attached) ? rest : undefined;
          this.given.push([name, value]);
          if (value !== undefined) break;
        }
      }
    }
  }

  has(names: string): boolean {
    return this.given.some(([name]) => isAmong(name, names));
  }

  values(names: string): string[] {
    return this.given.flatMap(([name, value]) => value !== undefined && isAmong(name, names) ? [value] : []);
  }

  /** The last value given. */
  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}
