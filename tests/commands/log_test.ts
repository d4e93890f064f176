import assert from "node:assert/strict";
import { as, Project, TERMS } from "../locks/support.ts";

Deno.test("log tells who took, was refused and forced what, here or everywhere", async () => {
  using world = new Project();
  const { lock_id } = await world.lock(["--owner", "ada"], as("a1"));
  await world.pl(["acquire", ...TERMS, "--owner", "bo"], as("b1"));
  await world.pl(["release", "--force", "--reason", "it crashed", "--expect-lock-id", lock_id]);
  await world.lock([world.repository("web")]);

  const lines = (await world.pl(["log"])).stdout.replace(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}/gm, "");
  assert.deepEqual(lines.trimEnd().split("\n"), [
    "acquire        a1  ada: migrating",
    "refuse         b1  acquire by bo: held by ada",
    "force-release  -   from ada: it crashed",
  ]);
  const newest = await world.pl(["log", "--all", "--action", "acquire", "--limit", "1", "--json"]);
  assert.deepEqual(newest.json.map(({ root }) => root), [world.path("web")]);
});

Deno.test("log names the actions that it has when none matches", async () => {
  using world = new Project();
  assert.match((await world.pl(["log", "--action", "refused"])).stdout, /Nothing is logged here/);
  await world.lock();
  await world.pl(["acquire", ...TERMS]);
  assert.match((await world.pl(["log", "--action", "refused"])).stdout, /Recent ones have: acquire, refuse\n/);
});
