export const CASE_FILES = ["cases", "fresh1", "fresh2", "fresh3", "fresh4", "fresh5", "fresh6", "fresh7"];

/** The labelled commands of a file in `tests/fixtures/shell`. */
export function casesIn(name) {
  const text = Deno.readTextFileSync(new URL(`../fixtures/shell/${name}.jsonl`, import.meta.url));
  return text.trim().split("\n").map((line) => JSON.parse(line));
}
