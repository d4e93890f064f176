import assert from "node:assert/strict";
import { effort, pooled, report, SEED } from "./effort.ts";
import { scenarios } from "./model/moves.ts";
import { play } from "./model/play.ts";

const kinds = [
  ["days", "Random work by sessions, subagents and the person", effort(2, 80)],
  ["ambushes", "Work that is staged, stashed or moved before a discard", effort(4, 300)],
];
for (const [kind, subject, count] of kinds) {
  Deno.test(`${subject} gets the answers of the reference model`, async () => {
    const [tally, stories] = [{ scenarios: count }, []];
    await pooled(await scenarios(kind, SEED, count), async (scenario) => {
      const failure = await play(scenario, tally);
      if (failure) stories.push(failure);
    });
    report(tally);
    assert.equal(stories.length, 0, stories.join("\n\n"));
  });
}
