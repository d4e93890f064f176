/** Flat `key: value` files, which `ait` reads by line prefix and people edit as YAML. @module */

import { inline } from "../text.ts";

/** The top-level fields of `text`, by lower-case key. A value may be on the next line. The first of a key counts. */
export function readFields(text: string): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [, key, value] of text.matchAll(/^["']?(\w+)["']?[ \t]*:(?:[ \t]*\r?\n(?=[ \t]))?(.*)$/gm)) {
    if (!fields.has(key.toLowerCase())) fields.set(key.toLowerCase(), scalar(value));
  }
  return fields;
}

/** A one-line YAML value without its quotes and comment. */
export function scalar(written: string): string {
  const value = written.trim();
  const single = /^'((?:[^']|'')*)'/.exec(value)?.[1];
  if (single !== undefined) return single.replaceAll("''", "'");
  const double = /^"(?:[^"\\]|\\.)*"/.exec(value)?.[0];
  if (double === undefined) return value.replace(/(?:^|\s)#.*/, "").trimEnd().replace(/^(?:~|null)$/, "");
  try {
    return JSON.parse(double);
  } catch {
    return double.slice(1, -1); // An escape that YAML has and JSON lacks.
  }
}

/** Free text as a YAML value that stays on its line. */
export function quotedScalar(text: string): string {
  return inline(JSON.stringify(text));
}
