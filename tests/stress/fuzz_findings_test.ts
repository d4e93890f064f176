/** Inputs that once hung or crashed a parser. @module */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { globSync } from "node:fs";
import { globMatcher } from "../../lib/checkout/status/glob.ts";
import { expectAnswer, Workplace } from "../support/agent.ts";
import { scan, summary } from "../checkout/status_support.ts";
import { World } from "../support/world.ts";

const inputs = {
  "a pack index that claims four billion objects"(world, root) {
    world.git(root, "gc", "-q");
    const [path] = globSync(`${root}/.git/objects/pack/*.idx`);
    Deno.chmodSync(path, 0o644);
    const bytes = Deno.readFileSync(path);
    const fanout = new DataView(bytes.buffer, 8);
    for (let n = 0; n < 256; n++) fanout.setUint32(n * 4, 2 ** 31 + n * 1000);
    world.write(path, bytes);
  },
  "an index entry ten thousand folders deep"(world, root) {
    const blob = world.git(root, "rev-parse", ":a.txt");
    world.git(root, "update-index", "--add", "--cacheinfo", `100644,${blob},${"d/".repeat(10_000)}f`);
  },
  "an index entry with an absolute path"(world, root) {
    const bytes = Deno.readFileSync(`${root}/.git/index`);
    world.write("app/.git/index", bytes.with(Buffer.from(bytes).indexOf("a.txt"), "/".charCodeAt(0)));
  },
  "an ignore rule of 100 kB"(world) {
    world.write("app/.gitignore", `/a${"/**/p".repeat(20_000)}\n`);
  },
};

for (const [name, prepare] of Object.entries(inputs)) {
  Deno.test(`A scan gets past ${name}`, async () => {
    using world = new World();
    const root = world.repository();
    prepare(world, root);
    world.write("app/new.txt", "");
    assert.match(summary(await scan(world, root))["new.txt"], /untracked/);
  });
}

Deno.test("A glob of a million unclosed brackets matches nothing", () => {
  assert.equal(globMatcher("[".repeat(1e6))("["), false);
});

Deno.test("A lock whose session is an object still holds", async () => {
  using world = new Workplace();
  const record = await world.lock("ada");
  world.write("app/.agent-lock/owner.json", JSON.stringify({ ...record, session: { toString: 1 } }));
  expectAnswer(await world.agent("bo").write("a.txt"), "deny");
});
