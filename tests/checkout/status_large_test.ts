import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { statOf } from "../../lib/checkout/status/entry.ts";
import { arrange, foldersIn, Scope } from "../../lib/checkout/status/folder.ts";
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
    const folders = foldersIn(arrange(readIndex(checkoutAt(root)).entries), new Scope());
    using preload = new Preload(`${root}/`, folders);
    // Asking about the first file lets the thread work all the way back to it.
    const first = folders.find(({ files }) => files.length);
    for (let tries = 0; tries < 2000 && !preload.take(first, 0); tries++) await new Promise((go) => setTimeout(go, 10));
    for (const folder of [first, folders.at(-1)]) {
      assert.deepEqual(preload.take(folder, 0), statOf(Deno.lstatSync(`${root}/${folder.files[0].path}`)));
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
