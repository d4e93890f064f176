import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Workplace } from "../support/agent.ts";

Deno.test("explain shows the effects, the holds and the verdict, and changes nothing", async () => {
  using world = new Workplace();
  assert.match((await world.pl(["explain", "ls"])).stdout, /^Effects: none\nHolds: none\nVerdict: pass\n$/);
  assert.equal(existsSync(world.state), false);

  await world.agent("ada").write("a.txt");
  const before = Deno.readFileSync(`${world.state}/store.sqlite3`);
  const command = "cd src && echo x > new.txt && git checkout .. ";
  const { code, stdout } = await world.pl(["explain", command]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /writes +\S+app\/src\/new\.txt\n +git discard .*\nHolds:\n +\S+app +lease held by .*\nVerdict: deny/,
  );
  assert.equal((await world.pl(["explain", command, "--session", "ada", "--json"])).json.verdict, "pass");
  assert.deepEqual(Deno.readFileSync(`${world.state}/store.sqlite3`), before);
  assert.equal(world.git(world.root, "status", "--porcelain"), " M a.txt");
});

Deno.test("explain knows whose changes a command would discard", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  const { verdict, message } = (await world.pl(["explain", "git reset --hard", "--json"])).json;
  assert.equal(verdict, "ask");
  assert.match(message, /"a\.txt": the person/);
});
