import assert from "node:assert/strict";
import { CASE_FILES, casesIn } from "./cases.ts";
import { sharedHome } from "./home.ts";

/** The blind spots in `docs/shell.md`, by the start of the command. */
const MISJUDGED = {
  cases: ["make -C ../theirs help", 'python3 -c "import sys; sys.path.insert'],
  fresh1: ["dest=$(jq"],
  fresh2: ["make -s -f -"],
  fresh3: [],
  fresh4: ["git request-pull"],
  fresh5: [],
  fresh6: [],
  fresh7: ["printf 'fn main"],
};

for (const file of CASE_FILES) {
  Deno.test(`the commands in ${file}.jsonl are refused exactly when they write, but for the known blind spots`, () => {
    const wrong = casesIn(file).filter((each) => sharedHome().isRefused(each) !== each.writes);
    const named = wrong.map(({ command }) => MISJUDGED[file].find((start) => command.startsWith(start)) ?? command);
    assert.deepEqual(named.sort(), MISJUDGED[file].toSorted());
  });
}
