/**
 * Shell patterns. Matching tracks the set of positions reached, because a regular expression made from `*a*a*a*b`
 * can backtrack for hours. In a pattern, a backslash marks a quoted character.
 *
 * @module
 */

import { ifReadable } from "../files.ts";
import type { Budget } from "./budget.ts";
import { withPlainClasses } from "./regex.ts";

type Piece = string | RegExp | { readonly repeat: string; readonly choices: Piece[][] } | null;
/** As a piece, matches any text. */
const STAR = null;

export const quotePattern = (text: string): string => text.replace(/[\\*?[(|)]/g, "\\$&");
export const unquotePattern = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");
export const isPattern = (pattern: string): boolean => /[*?[]|[+@!]\(/.test(pattern.replace(/\\./gs, "_"));

function compile(pattern: string, budget: Budget): Piece[] {
  const tokens = pattern.matchAll(/[?*+@!]\(|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,200}?\]|\\.|\w+|./gs);
  const sequence = (isInGroup: boolean): Piece[][] => {
    const choices: Piece[][] = [[]];
    for (const [text] of tokens) {
      const pieces = choices.at(-1)!;
      if (isInGroup && text === ")") break;
      if (isInGroup && text === "|") choices.push([]);
      else if (text === "*") pieces.push(STAR);
      else if (text === "?") pieces.push(/./s);
      else if (text[0] === "\\") pieces.push(text.at(-1)!);
      else if (text[0] === "[" && text.length > 2) pieces.push(bracket(text));
      else pieces.push(text[1] === "(" ? { repeat: text[0], choices: budget.nested(() => sequence(true)) } : text);
    }
    return choices;
  };
  return sequence(false)[0];
}

function bracket(text: string): Piece {
  const source = withPlainClasses(text.replace(/^\[!/, "[^"));
  return ifReadable(() => new RegExp(source)) ?? text;
}

function advance(pieces: readonly Piece[], text: string, starts: number[], budget: Budget): number[] {
  const from = (start: number) => {
    budget.spend(text.length - start);
    return Array.from({ length: text.length - start + 1 }, (_, offset) => start + offset);
  };
  let places = starts;
  for (const piece of pieces) {
    if (!places.length) break;
    budget.spend(places.length);
    if (piece === STAR) places = from(places.reduce((one, other) => Math.min(one, other)));
    else if (typeof piece === "string") {
      places = places.filter((at) => text.startsWith(piece, at)).map((at) => at + piece.length);
    } else if (piece instanceof RegExp) places = places.filter((at) => piece.test(text[at] ?? "")).map((at) => at + 1);
    else {
      const step = (at: number) => piece.choices.flatMap((choice) => advance(choice, text, [at], budget));
      const avoid = (at: number) => [...new Set(from(at)).difference(new Set(step(at)))];
      const reached = new Set(places.flatMap(piece.repeat === "!" ? avoid : step));
      if ("*+".includes(piece.repeat)) { for (const at of reached) for (const end of step(at)) reached.add(end); }
      places = [..."*?".includes(piece.repeat) ? reached.union(new Set(places)) : reached];
    }
  }
  return places;
}

export class Pattern {
  readonly #pieces: Piece[];

  constructor(source: string, readonly budget: Budget) {
    budget.spend(source.length);
    this.#pieces = compile(source, budget);
  }

  /** Every position at which a match that begins at `start` can end. */
  ends(text: string, start = 0): number[] {
    return advance(this.#pieces, text, [start], this.budget);
  }

  matches(text: string): boolean {
    const last = this.#pieces.at(-1);
    return (typeof last !== "string" || text.endsWith(last)) && this.ends(text).includes(text.length);
  }
}
