/**
 * Text that is only partly known. A gap is a control character inside an ordinary string, so `logs/$(date).txt`
 * keeps its directory through every join, split and variable.
 *
 * @module
 */

/** Stands for text that could not be worked out. */
export const UNKNOWN = "\0";
/** In a path, stands for some of the files below the directory before it, as the output of `grep -rl` does. */
export const SOME_FILES = "\x01";

/** Where the first gap in `text` is, or -1. */
export function gapIn(text: string): number {
  const unknown = text.indexOf(UNKNOWN), some = text.indexOf(SOME_FILES);
  return unknown < 0 || (some >= 0 && some < unknown) ? some : unknown;
}

export function isKnown(text: string): boolean {
  return gapIn(text) < 0;
}

/** A pattern as the files that it matches: `src/*.js` keeps its directory and its ending. */
export function asSomeFiles(pattern: string): string {
  return pattern.replace(/(?:\*\*\/|[*?]|\[[^[\]]*\])+/g, SOME_FILES);
}

export function withGapsAs(filler: string, text: string): string {
  return text.replaceAll(UNKNOWN, filler).replaceAll(SOME_FILES, filler);
}
