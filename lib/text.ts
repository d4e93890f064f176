/**
 * Makes other people's text safe to show.
 *
 * Invariant: nothing returned here holds a line break, a terminal escape or a bidirectional override.
 *
 * @module
 */

// Spelled as ranges: compiling a \p{…} class would cost the hook a measurable part of its start-up.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** `text` on one line, with control characters spelled out. */
export function inline(text: string): string {
  return text.replace(UNSAFE, (character) => NAMED[character] ?? unicodeEscape(character));
}

/** `text` in quotes and cut to `limit`, so that an agent reads it as data and not as our instructions. */
export function quoted(text: string, limit = 200): string {
  return inline(JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text));
}

/** `text` as one word of a shell command. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text)) return text;
  if (inline(text) === text) return `'${text.replaceAll("'", `'\\''`)}'`;
  const asBytes = (character: string) =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `$'${text.replace(/['\\]/g, "\\$&").replace(UNSAFE, asBytes)}'`;
}

export function shellCommand(...words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** `count` with its noun, as in "1 file" and "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
