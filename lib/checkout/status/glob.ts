/** Git's wildcards, for pathspecs and attributes. No pattern can make a match take exponential time. @module */

const TOKEN = /\*+|\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|(\[.*)|./gsu;
const MEMBER = /\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gsu;
const CLASSES: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`\\{-~",
  space: " \\t\\n\\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

/** Matches a whole text. `/` is a character like any other. */
export function globMatcher(pattern: string, ignoreCase = false): (text: string) => boolean {
  const parts = Array.from(pattern.matchAll(TOKEN), ([token, unclosed]) => {
    if (unclosed) return () => false;
    if (token.startsWith("*")) return undefined;
    const character = new RegExp(characterSource(token), ignoreCase ? "sui" : "su");
    return (candidate: string) => character.test(candidate);
  });
  return (text) => matchesInOrder(parts, [...text]);
}

/** Matches a whole path. Only `**`, as a name of its own, crosses directories. */
export function pathGlobMatcher(pattern: string, ignoreCase = false): (path: string) => boolean {
  const names = pattern.replace(/(?<=^|\/)\*\*+$/, "**/*").split("/");
  const parts = names.map((name) => /^\*\*+$/.test(name) ? undefined : globMatcher(name, ignoreCase));
  return (path) => matchesInOrder(parts, path.split("/"));
}

/** Each part takes one item; an undefined part takes any number. Only the latest of those need ever take more. */
function matchesInOrder(parts: readonly (((item: string) => boolean) | undefined)[], items: string[]): boolean {
  let [part, item, afterStar, starEnd] = [0, 0, 0, 0];
  while (item < items.length) {
    if (part < parts.length && !parts[part]) [afterStar, starEnd] = [++part, item];
    else if (parts[part]?.(items[item])) [part, item] = [part + 1, item + 1];
    else if (afterStar) [part, item] = [afterStar, ++starEnd];
    else return false;
  }
  return parts.slice(part).every((rest) => !rest);
}

function characterSource(token: string): string {
  if (token === "?") return ".";
  // An unclosed bracket or escape matches nothing.
  if (/^(?:\\|\[[!^]?\])$/.test(token)) return "[]";
  if (!token.startsWith("[")) return escaped(token.replace(/^\\/, ""));
  const negated = /^\[[!^]/.test(token);
  const members = token.slice(negated ? 2 : 1, -1).replace(MEMBER, (_, name, from, to) => {
    if (name) return Object.hasOwn(CLASSES, name) ? CLASSES[name] : "";
    return to?.codePointAt(0) > from.codePointAt(0) ? `${escaped(from)}-${escaped(to)}` : escaped(from);
  });
  return `[${negated ? "^" : ""}${members}]`;
}

function escaped(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}
