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

Deno.test("The committed content of an untracked file is nobody's work", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  for (const command of ["echo ada >> b.txt", "git rm --cached b.txt", "git clean -f"]) {
    expectSilence(await ada.does(command));
  }
});

Deno.test("The person's edit to a file that an agent has untracked is not reset unasked", async () => {
  using world = new Workplace();
  world.write("app/b.txt", "the person's\n");
  const ada = world.agent("ada");
  await ada.does("git rm --cached b.txt");
  expectAnswer(await ada.bash("git reset --hard"), "ask", /"b\.txt": the person/);
});

Deno.test("A checkout from a commit is not asked about a staged file that the commit lacks", async () => {
  using world = new Workplace();
  world.write("app/new.txt", "the person's\n");
  world.git(world.root, "add", "new.txt");
  const ada = world.agent("ada");
  for (
    const command of ["checkout --no-overlay HEAD -- .", "restore -SW .", "checkout -f HEAD", "checkout @{1} -- ."]
  ) {
    assert.equal(await ada.judge(`git ${command}`), "ask", command);
  }
  await ada.does("git checkout HEAD -- .");
  assert.equal(world.read("app/new.txt"), "the person's\n");
});

Deno.test("What an agent restores has the authors that it had, and what the person restores is theirs", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  world.write("app/b.txt", "the person's\n");
  await ada.does("echo ada | tee -a a.txt b.txt src/c.txt new.txt");
  await ada.bash("rm new.txt; git checkout .", { approved: true });
  await ada.does("project-lock rescue restore a.txt b.txt new.txt");
  await world.pl(["rescue", "restore", "src/c.txt"]);
  const owners = { "a.txt": "ada", "b.txt": "ada person", "new.txt": "ada", "src/c.txt": "person" };
  assert.deepEqual(await world.owners(), owners);
});
