import assert from "node:assert/strict";
import { scenarios } from "./model/moves.ts";
import { play, shrink } from "./model/play.ts";
import { effort, pooled, report, SEED } from "./effort.ts";

Deno.test("Random work by sessions, subagents and the person gets the answers of the reference model", async () => {
  const [tally, stories] = [{}, []];
  await pooled(scenarios(SEED, effort(3, 120), 20), async (scenario) => {
    const failure = await play(scenario, tally);
    if (failure) stories.push((await shrink(scenario, failure)).story.join("\n"));
  });
  report(tally);
  assert.equal(stories.length, 0, stories.join("\n\n"));
});
