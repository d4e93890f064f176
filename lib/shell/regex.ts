/** The regular expressions of grep, sed and awk, as far as they are simple enough that matching cannot hang. @module */

import { ifReadable } from "../files.ts";
import type { Budget } from "./budget.ts";
import { entryOf } from "./text.ts";

const LONGEST_SOURCE = 200;
const LONGEST_LINE = 500;
const MOST_REPEATS = 3;
const MOST_GROUPS = 3;
const CLASSES: Record<string, string> = { alpha: "a-zA-Z", digit: "\\d", upper: "A-Z", lower: "a-z", space: "\\s" };

/** Writes classes such as `[:digit:]` as JavaScript does. */
export function withPlainClasses(source: string): string {
  return source.replace(/\[:(\w+):\]/g, (_, name) => entryOf(CLASSES, name) ?? "\\w");
}

/** Gives the expression to use on a line, or nothing if it is too involved or the line too long. */
export type Regex = (line: string) => RegExp | undefined;

export function regexOf(source: string, isExtended: boolean, flags: string, budget: Budget): Regex {
  if (source.length > LONGEST_SOURCE) return () => undefined;
  // The basic dialect has the backslashes of these operators the other way round.
  const swapped = (mark: string) => mark.length > 1 ? mark[1] : `\\${mark}`;
  const extended = withPlainClasses(isExtended ? source : source.replace(/\\?[(){}|+?]/g, swapped));
  const shape = extended.replace(/\\.|\[[^\]]*\]/g, "a"), repeats = shape.match(/[*+?{]/g)?.length ?? 0;
  const isSimple = repeats <= MOST_REPEATS && shape.split("(").length <= MOST_GROUPS + 1 && !/\)[*+{]/.test(shape);
  const expression = isSimple ? ifReadable(() => new RegExp(extended.replace(/\\[<>]/g, "\\b"), flags)) : undefined;
  return ({ length }) => {
    if (length > LONGEST_LINE) return undefined;
    budget.spend(length * (length / 40) ** repeats);
    return expression;
  };
}
