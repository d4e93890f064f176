import assert from "node:assert/strict";
import { joinQueue } from "../../lib/holds/queue.ts";
import { openStore } from "../../lib/holds/store.ts";
import { eventually, TERMS } from "../locks/support.ts";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

Deno.test("A lock released without the store does not come back after git clean", async () => {
  using world = new Workplace();
  await world.lock("ada");
  const sandboxed = `PROJECT_LOCK_STATE_DIR=${world.write("not-a-directory", "")}`;
  await world.agent("ada").does(`${sandboxed} project-lock release && git clean -fdx`);
  assert.equal((await world.pl(["check"])).code, 0);
});

Deno.test("A lock stands while a call that will release it has removed its marker", async () => {
  using world = new Workplace();
  await world.lock("ada");
  await world.agent("ada").before("Bash", { command: "git clean -fdx && make && project-lock release" });
  world.git(world.root, "clean", "-fdx");
  assert.equal((await world.pl(["check"])).code, 3);
});

Deno.test("A write does not jump the queue for a checkout that has just come free", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  const waiter = world.start(["project-lock", "acquire", world.root, ...TERMS, "--wait"]);
  await eventually(() => world.sql("SELECT 1 FROM waiters").length);
  waiter.child.kill("SIGSTOP");
  await ada.stop();
  world.sql("UPDATE waiters SET seen_at = ?", Date.now() + 1500);
  const answer = bo.write("b.txt");
  await new Promise((resolve) => setTimeout(resolve, 400));
  waiter.child.kill("SIGCONT");
  expectAnswer(await answer, "deny", /Locked by/);
  assert.equal((await waiter.done).code, 0);
});

Deno.test("A waiter that never takes its turn causes no refusal", async () => {
  using world = new Workplace();
  using store = openStore(world.state);
  joinQueue(store, world.root, { owner: "stuck", session: null, reason: "waiting" });
  expectSilence(await world.agent("bo").write("b.txt"));
});
