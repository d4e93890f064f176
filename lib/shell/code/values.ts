/** The values that a short program works out. @module */

import { absolute } from "../../checkout/paths.ts";
import { UNKNOWN } from "../gaps.ts";

/** What is known of an expression. */
export interface Value {
  /** The texts that it may be, or that it holds if it is a list. */
  readonly texts?: readonly string[];
  /** The last name in it, as `join` in `os.path.join`, and what comes before. */
  readonly name?: string;
  readonly owner?: Value;
  /** The parts of a list or object. */
  readonly items?: readonly Value[];
  /** The keyword or property that it is given for. */
  readonly key?: string;
}

export interface Invocation {
  readonly callee: Value;
  readonly args: readonly Value[];
}

const MOST_TEXTS = 64;
const LONGEST_TEXT = 4096;

export function textsOf(value: Value | undefined): readonly string[] {
  return value?.texts?.length ? value.texts : [UNKNOWN];
}

export function listOf(items: readonly Value[]): Value {
  return { items, texts: items.flatMap(textsOf).slice(0, MOST_TEXTS) };
}

/** Each text of `left` with each of `right`: joined as paths by `/`, formatted by `%` or `{}`, or else added. */
export function operate(mark: string, left: Value, right: Value): readonly string[] {
  const combine = (one: string, other: string) => {
    if (mark === "/") return one ? absolute(other, one) : other;
    if (mark === "%") return one.replace(/%\w/, () => other).replace(/%\w/g, UNKNOWN);
    return mark === "{}" ? one.replace(mark, () => other).replace(/\{\w*\}/g, UNKNOWN) : one + other;
  };
  const texts = textsOf(left).flatMap((one) => textsOf(right).map((other) => combine(one, other)));
  return texts.slice(0, MOST_TEXTS).map((text) => text.length > LONGEST_TEXT ? UNKNOWN : text);
}
