/** Brace expansion, which works on the source text of a word. @module */

import { UNKNOWN } from "../gaps.ts";

const MOST_IN_SEQUENCE = 100;

/** The texts that `{a,b}` or `{1..3}` stands for; nothing if the braces are plain text. */
export function alternativesOf(braces: string): string[] | undefined {
  const inner = braces.slice(1, -1);
  const [, first, last, step] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(inner) ?? [];
  if (first) return sequence(first, last, Number(step) || 1);
  const alternatives = [""];
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|./gs)) {
    if (token === "{" || token === "(") depth++;
    if (token === "}" || token === ")") depth--;
    if (token === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += token;
  }
  return alternatives.length > 1 ? alternatives : undefined;
}

/** The numbers or letters from `first` to `last`. A long run is one unknown item. */
export function sequence(first: string, last: string, step = 1): string[] {
  const isLetters = /^[a-z]$/i.test(first);
  const [from, to] = [first, last].map((end) => isLetters ? end.charCodeAt(0) : Number(end));
  const length = Math.floor(Math.abs(to - from) / step) + 1;
  if (!(length <= MOST_IN_SEQUENCE)) return [UNKNOWN];
  return Array.from({ length }, (_, index) => {
    const value = from + Math.sign(to - from) * index * step;
    return isLetters ? String.fromCharCode(value) : String(value).padStart(first[0] === "0" ? first.length : 0, "0");
  });
}
