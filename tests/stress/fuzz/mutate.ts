/** Turns a sound input into a nearby unsound one. @module */

const LARGEST = 100_000;
const SYNTAX = [..."\0\n\r\t \"'\\/*?[]{}!:.,-=#>0", "**/", "../", "\u202e", "\ud800", "é", "9".repeat(30)];
const VALUES = [null, true, -1, 0.5, 1e308, "", " ", "\0", "/", "..", "__proto__", [], [null], {}, { toString: 1 }];

const join = (...parts) => new Uint8Array(parts.flatMap((part) => [...part]));
export const bytesOf = (text) => new TextEncoder().encode(text);

export function mutateBytes(sound, { below, pick }) {
  let bytes = sound;
  for (let left = 1 + below(3); left > 0; left--) {
    const at = below(bytes.length + 1);
    const [head, piece, tail] = [bytes.subarray(0, at), bytes.subarray(at, at + 1 + below(6)), bytes.subarray(at)];
    // A long run is what finds a pattern that backtracks.
    const run = (unit) => Array(Math.floor(LARGEST / 6)).fill([...unit]).flat();
    const noise = () => Array.from(piece, () => pick([0, 127, 128, 255, below(256)]));
    bytes = !below(25) && bytes.length < LARGEST / 10
      ? join(head, run(pick([piece, bytesOf(pick(SYNTAX.slice(0, -1)))])), tail)
      : pick([
        () => head,
        () => join(head, tail.subarray(piece.length)),
        () => join(head, noise(), tail.subarray(piece.length)),
        () => join(head, noise(), tail.subarray(piece.length)),
        () => join(head, bytesOf(pick(SYNTAX)), tail),
      ])();
  }
  return bytes;
}

export function mutateText(sound, random) {
  return new TextDecoder().decode(mutateBytes(bytesOf(sound), random));
}

/** Changes the type or the text of a few members. */
export function mutateJson(value, random) {
  if (!random.below(12)) return random.pick(VALUES);
  if (typeof value === "string") return random.below(8) ? value : mutateText(value, random);
  if (Array.isArray(value)) return value.map((item) => mutateJson(item, random));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mutateJson(member, random)]));
}
