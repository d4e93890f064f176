/** The guard in repositories that hash with SHA-256, or keep their refs in reftables. @module */

import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";
import { GIT_HAS_REFTABLES } from "../checkout/status_support.ts";

for (const [refs, hash] of [["files", "sha256"], ["reftable", "sha1"], ["reftable", "sha256"]]) {
  const ignore = refs === "reftable" && !GIT_HAS_REFTABLES;
  const setUp = (world) => {
    Object.assign(world.env, { GIT_DEFAULT_REF_FORMAT: refs, GIT_DEFAULT_HASH: hash });
    return world.root = world.repository("other");
  };

  Deno.test(`With ${refs} and ${hash}, stash entries have owners, and a dropped one is saved`, { ignore }, async () => {
    using world = new Workplace();
    const root = setUp(world);
    world.write(`${root}/a.txt`, "the person's\n");
    world.git(root, "stash");
    const ada = world.agent("ada");
    expectSilence(await ada.does("echo ada > b.txt && git stash"));
    await ada.stop();
    assert.equal(await world.agent("bo").judge("git stash drop"), "deny");
    expectSilence(await ada.does("git stash drop"));
    expectAnswer(await ada.bash("git stash drop", { approved: true }), "ask", /stash@\{0\}: the person/);
    assert.equal((await world.pl(["rescue", "show", "a.txt"])).stdout, "the person's\n");
  });

  Deno.test(`With ${refs} and ${hash}, work stops being the person's once it is committed`, { ignore }, async () => {
    using world = new Workplace();
    const root = setUp(world);
    const ada = world.agent("ada");
    world.write(`${root}/a.txt`, "the person's\n");
    await ada.does("echo 1 >> a.txt && git commit -am Both && echo 2 >> a.txt && git add a.txt");
    expectSilence(await ada.does("git reset --hard"));
  });

  Deno.test(`With ${refs} and ${hash}, branches are known, and a move of HEAD is told`, { ignore }, async () => {
    using world = new Workplace();
    const root = setUp(world);
    const ada = world.agent("ada");
    await ada.prompt();
    expectSilence(await ada.write("a.txt"));
    world.git(root, "commit", "-qam", "Theirs");
    expectAnswer(await ada.write("a.txt"), "pass", /HEAD moved under you .* from "main at \w+" to "main at \w+"/);
    assert.equal((await world.lock("bo", world.worktree("topic"))).branch, "topic");
    assert.equal(await ada.judge("git branch -M topic other"), "deny");
  });
}
