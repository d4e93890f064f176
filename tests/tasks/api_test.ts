import assert from "node:assert/strict";
import { entry } from "../support/world.ts";
import { session, Team } from "./team.ts";

/** Runs a program that uses the library, and returns what it printed as JSON. */
async function program(team, cwd, body, env) {
  const api = new URL("../../lib/tasks/api.ts", import.meta.url);
  const path = team.write(
    "program.ts",
    `import * as tasks from "${api}";
    const failure = (promise) => promise.then(() => "none", (error) => error.code ?? error.name);
    console.log(JSON.stringify(await (async () => { ${body} })()));`,
  );
  const result = await team.run([...entry("cli.ts").slice(0, -1), path], { cwd, env });
  assert.equal(result.code, 0, result.stderr);
  return result.json;
}

Deno.test("await using unlocks what it took, even after an abort, and leaves what was already held", async () => {
  using team = new Team();
  const seen = await program(
    team,
    team.clone("a"),
    `
    const controller = new AbortController();
    await using outer = await tasks.lockTask("deploy", { signal: controller.signal });
    const inner = await tasks.lockTask("deploy");
    await inner[Symbol.asyncDispose]();
    controller.abort();
    return [outer.alreadyHeld, inner.alreadyHeld, inner.token, outer.lock.pid === Deno.pid, await outer.isHeld()];`,
  );
  assert.deepEqual(seen, [false, true, 1, true, true]);
  assert.deepEqual(team.lockFiles(), []);
});

Deno.test("a displaced handle is told, and leaves its successor alone; a wait can be aborted", async () => {
  using team = new Team();
  const seen = await program(
    team,
    team.clone("a"),
    `
    const lock = await tasks.lockTask(1);
    await tasks.lockTask(1, { email: "b@example.invalid", force: true, reason: "stuck" });
    const controller = new AbortController();
    const wait = () => tasks.lockTask(1, { wait: "1h", signal: controller.signal, onNotice: () => controller.abort() });
    return [await lock.isHeld(), await failure(lock.unlock()), await failure(tasks.lockTask(1)),
      await wait().catch((error) => error.name)];`,
  );
  assert.deepEqual(seen, [false, "not-holder", "held", "AbortError"]);
  assert.match(team.file("t1_lock.yaml"), /locked_by: b@/);
});

Deno.test("a pid anchor excludes its own session, but leaves that session's earlier lock untouched", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await team.expect(0, clone, "1", session("s1"));
  const before = team.file("t1_lock.yaml");
  const seen = await program(
    team,
    clone,
    `
    await using earlier = await tasks.lockTask(1, { pid: Deno.pid });
    await using first = await tasks.lockTask(2, { pid: Deno.pid });
    return [earlier.alreadyHeld, first.alreadyHeld, await failure(tasks.lockTask(2, { pid: Deno.ppid }))];`,
    session("s1"),
  );
  assert.deepEqual(seen, [true, false, "held"]);
  assert.deepEqual(team.lockFiles(), ["t1_lock.yaml"]);
  assert.equal(team.file("t1_lock.yaml"), before);
});
