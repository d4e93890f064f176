/** Whose a change is after it has been undone, untracked or brought back. @module */

import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

Deno.test("To put a file back as the index has it makes nobody its author", async () => {
  using world = new Workplace();
  await world.agent("ada").does("echo ada > a.txt && git add a.txt");
  Deno.removeSync(`${world.root}/a.txt`);
  await world.agent("ada").stop();
  await world.agent("bo").bash("git checkout -- a.txt", { approved: true });
  assert.deepEqual(await world.owners(), { "a.txt": "ada" });
});

Deno.test("An agent's untracking of a file stays its own after Git has rewritten the index", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("git rm --cached b.txt");
  world.git(world.root, "update-index", "--force-write-index");
  expectSilence(await ada.does("git reset --hard"));
});

Deno.test("The person's edit to a file that an agent has untracked is not reset unasked", async () => {
  using world = new Workplace();
  world.write("app/b.txt", "the person's\n");
  const ada = world.agent("ada");
  await ada.does("git rm --cached b.txt");
  expectAnswer(await ada.bash("git reset --hard"), "ask", /"b\.txt": the person/);
});
