import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { entry, PROJECT } from "../support/world.ts";
import { expectCode, Project } from "./support.ts";

/** Runs `body` as a user's program would, and checks that nothing was printed. */
async function program(world, body) {
  const imports = `import assert from "node:assert/strict";
    import * as locks from "${pathToFileURL(`${PROJECT}/mod.ts`)}";
    const terms = { reason: "migrating", duration: "10m" };`;
  const script = world.write("program.ts", imports + body);
  const result = await world.run([...entry("mod.ts").slice(0, -1), script], { cwd: world.root });
  assert.equal(expectCode(result, 0, /^$/).stdout, "");
}

Deno.test("await using releases a lock, also on an error, but not one that was held already", async () => {
  using world = new Project();
  await program(
    world,
    `await assert.rejects(async () => {
      await using outer = await locks.acquire(".", { ...terms, session: "ada" });
      {
        await using inner = await locks.acquire(".", { ...terms, session: "ada" });
        assert.deepEqual([inner.alreadyHeld, inner.record.lock_id], [true, outer.record.lock_id]);
      }
      assert.equal((await outer.renew(60_000)).lock_id, locks.check().lock.lock_id);
      await locks.acquire(".", terms);
    }, (error) => error instanceof locks.HeldError && error.code === "held" && error.status.lock.session === "ada");
    assert.deepEqual(await locks.list(), []);
    assert.deepEqual(locks.log().map(({ action }) => action), ["acquire", "refuse", "release"]);`,
  );
});

Deno.test("a wait ends on its signal, and a displaced handle leaves its successor alone", async () => {
  using world = new Project();
  await program(
    world,
    `const first = await locks.acquire(".", terms);
    const stop = new AbortController();
    const waiting = { ...terms, wait: true, signal: stop.signal, onWait: () => stop.abort(new Error("enough")) };
    await assert.rejects(locks.acquire(".", waiting), /enough/);
    assert.equal(locks.check().waiters, undefined);

    const next = locks.acquire(".", { ...terms, wait: "1m" });
    assert.ok(await locks.forceRelease(".", { reason: "stuck", expectLockId: first.record.lock_id }));
    const { record } = await next;
    await assert.rejects(first.release(), { code: "not-holder" });
    assert.equal((await locks.waitUntilFree(".", { timeout: 1 })).lock.lock_id, record.lock_id);`,
  );
});
