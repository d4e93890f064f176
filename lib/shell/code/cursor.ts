/** A place in the tokens of a short program. @module */

import type { Budget } from "../budget.ts";
import { isAmong } from "../text.ts";
import { type Language, type Token, tokensOf } from "./tokens.ts";

const STEPS_PER_TOKEN = 20;

export class Cursor {
  readonly tokens: Token[] = [];
  at = 0;

  constructor(code: string, language: Language, readonly budget: Budget) {
    for (const token of tokensOf(code, language)) {
      budget.spend(STEPS_PER_TOKEN);
      this.tokens.push(token);
    }
  }

  /** The name or mark ahead. Any string is a quote, and the end is empty. */
  peek(ahead = 0): string {
    const token = this.tokens[this.at + ahead];
    this.budget.spend(1);
    return !token ? "" : token.kind === "name" || token.kind === "mark" ? token.text : '"';
  }

  isName(ahead = 0): boolean {
    return this.tokens[this.at + ahead]?.kind === "name";
  }

  /** Whether one of the names or marks in `list` comes next. */
  sees(list: string): boolean {
    return isAmong(this.peek(), list);
  }

  /** Moves past one of the names or marks in `list`, if it comes next. */
  takes(list: string): boolean {
    return this.sees(list) && ++this.at > 0;
  }
}
