/** Checks what a caller gave, and words what is wrong with it. @module */

import { ProjectLockError } from "./errors.ts";

const LONGEST_TEXT = 4000;

export function usage(message: string): ProjectLockError {
  return new ProjectLockError("usage", message);
}

export function requireText(text: string | undefined, what: string): void {
  if (!text?.trim()) throw usage(`The ${what} must not be empty`);
  if (text.length > LONGEST_TEXT) throw usage(`The ${what} is over ${LONGEST_TEXT} characters`);
}

/** Throws unless `value` is left out or is a whole number above zero. */
export function requireCount(value: number | undefined, what: string): void {
  if (value === undefined || (Number.isSafeInteger(value) && value > 0)) return;
  throw usage(`The ${what} must be a whole number above zero`);
}

/** ". Did you mean …?" for the candidate nearest to a mistyped word, or nothing. */
export function suggestion(word: string, candidates: readonly string[], prefix = ""): string {
  const distance = (candidate: string) => (candidate.startsWith(word) ? 1 : editDistance(word.slice(0, 40), candidate));
  const nearest = candidates.toSorted((a, b) => distance(a) - distance(b))[0];
  return nearest && distance(nearest) <= 2 ? `. Did you mean ${prefix}${nearest}?` : "";
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const replace = previous[column - 1] + Number(a[row - 1] !== b[column - 1]);
      current.push(Math.min(replace, previous[column] + 1, current[column - 1] + 1));
    }
    previous = current;
  }
  return previous[b.length];
}
