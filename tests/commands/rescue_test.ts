import assert from "node:assert/strict";
import { expectCode } from "../locks/support.ts";
import { Workplace } from "../support/agent.ts";

Deno.test("restoring a directory names the command that brings it back", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.write("notes/plan.md", "plan\n");
  await ada.does("rm -r notes");
  const { stderr } = expectCode(await world.pl(["rescue", "restore", "notes"]), 2, /is a directory/);
  expectCode(await world.pl(/rescue restore .*/.exec(stderr)[0].split(" ")), 0);
  assert.equal(world.read("app/notes/plan.md"), "plan\n");
});
