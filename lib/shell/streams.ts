/** What a command reads and prints. @module */

import type { Budget } from "./budget.ts";
import { UNKNOWN } from "./gaps.ts";

/** Text that is worked out only if something reads it: most output is never used as a path. */
export type Lazy = () => string;

export function once<T>(produce: () => T): () => T {
  let result: [T] | undefined;
  return () => (result ??= [produce()])[0];
}

/** Standard input, which `read` uses up line by line. */
export class Input {
  readonly #text: Lazy;
  position = 0;

  constructor(text: Lazy = () => UNKNOWN) {
    this.#text = once(text);
  }

  rest(): string {
    return this.#text().slice(this.position);
  }

  line(): string | undefined {
    const text = this.#text(), start = this.position;
    if (start >= text.length) return undefined;
    const end = text.indexOf("\n", start);
    this.position = end < 0 ? text.length : end + 1;
    return text.slice(start, end < 0 ? undefined : end);
  }
}

export interface Streams {
  readonly input: Input;
  /** Absent when nothing in the command reads the output. */
  readonly output?: Lazy[];
}

export function textOf(output: readonly Lazy[], budget: Budget): Lazy {
  return once(() => output.map((piece) => budget.spendText(piece())).join(""));
}
