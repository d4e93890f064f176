import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { statOf } from "../../lib/checkout/status/entry.ts";
import { readIndex } from "../../lib/checkout/status/index.ts";
import { Preload } from "../../lib/checkout/status/preload.ts";
import { World } from "../support/world.ts";
import { agreeWithGit } from "./status_support.ts";

Deno.test("a tree large enough for threads", { ignore: navigator.hardwareConcurrency < 2 }, async (t) => {
  using world = new World();
  const root = world.repository("app");
  for (let folder = 100; folder < 220; folder++) {
    Deno.mkdirSync(`${root}/z${folder}`);
    for (let file = 0; file < 100; file++) Deno.writeTextFileSync(`${root}/z${folder}/${file}`, "");
  }
  world.git(root, "add", ".");
  world.git(root, "commit", "-qm", "Many files");

  await t.step("gets from a thread the stat data that it would read itself", async () => {
    const { entries } = readIndex(checkoutAt(root));
    using preload = new Preload(`${root}/`, entries);
    // The thread skips each file that is asked for too soon, and works back to the next.
    let next = 0;
    while (!preload.take(entries[next])) await new Promise((go) => setTimeout(go, 10, next++));
    for (const entry of [entries[next], entries.at(-1)]) {
      assert.deepEqual(preload.take(entry), statOf(Deno.lstatSync(`${root}/${entry.path}`)));
    }
  });

  await t.step("agrees with Git at both of its ends", async () => {
    for (const folder of ["z100", "z219"]) {
      Deno.writeTextFileSync(`${root}/${folder}/1`, "edited");
      Deno.renameSync(`${root}/${folder}/2`, `${root}/${folder}/new`);
    }
    Deno.renameSync(`${root}/z218`, `${root}/moved`);
    Deno.symlinkSync("moved", `${root}/z218`);
    assert.equal(Object.keys(await agreeWithGit(world, root)).length, 207);
  });
});
