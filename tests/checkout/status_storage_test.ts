import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { readBlob } from "../../lib/checkout/status/objects.ts";
import { searchIndex } from "../../lib/checkout/status/search.ts";
import { World } from "../support/world.ts";
import { compare, random, scan, seeds, settle, summary } from "./status_support.ts";

const packings = {
  "loose objects": [],
  "deltas by offset": ["repack", "-adfq"],
  "deltas by name": ["-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq"],
  "uncompressed packs": ["-c", "pack.compression=0", "repack", "-adFq"],
};

Deno.test("readBlob() gives back every version of a file, however it is stored", () => {
  using world = new World();
  const root = world.repository();
  const { below } = random(1);
  const content = Uint8Array.from({ length: 200_000 }, () => below(256));
  const versions = Array.from({ length: 6 }, () => {
    content[below(content.length)]++;
    world.write("app/big", content);
    world.git(root, "add", "big");
    world.git(root, "commit", "-qm", "Edit");
    return [world.git(root, "rev-parse", ":big"), content.slice()];
  });
  for (const [name, command] of Object.entries(packings)) {
    if (command.length) world.git(root, ...command);
    const bases = world.git(root, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype) %(deltabase)");
    assert.equal(/blob 0*[1-9a-f]/.test(bases), command.length > 0, name);
    for (const [oid, bytes] of versions) assert.deepEqual(readBlob(checkoutAt(root), oid), bytes, name);
  }
  for (const oid of ["0".repeat(40), "", "../../HEAD", world.git(root, "rev-parse", "HEAD")]) {
    assert.equal(readBlob(checkoutAt(root), oid), undefined);
  }
});

Deno.test("searchIndex() finds each entry of a large index, and nothing between them", async () => {
  using world = new World();
  const root = world.repository();
  const { below, pick } = random(2);
  const oid = world.git(root, "rev-parse", ":a.txt");
  const paths = Array.from(
    { length: 3000 },
    (_, n) => `${pick(["a", "é", "\uff5e", "😀"])}/${below(900)}/${"x".repeat(n % 100 ? below(40) : below(4000))}${n}`,
  );
  const stdin = paths.map((path) => `100644 ${oid}\t${path}\0`).join("");
  await world.run(["git", "update-index", "-z", "--index-info"], { cwd: root, stdin });
  world.git(root, "update-index", "--skip-worktree", ...paths.slice(1, 50));
  world.git(root, "write-tree"); // Leaves a long extension for the search to land in.
  const checkout = checkoutAt(root);
  for (const path of paths) {
    assert.equal(searchIndex(checkout, path).oid, oid, path);
    assert.equal(searchIndex(checkout, `${path}!`), "absent", path);
  }
  assert.equal(searchIndex(checkout, "\u{10ffff}"), "absent");
});

const damages = {
  "an empty index": (bytes) => bytes.subarray(0, 0),
  "half an index": (bytes) => bytes.subarray(0, 150),
  "an index of an unknown version": (bytes) => bytes.fill(9, 7, 8),
  "an index with zeroed entries": (bytes) => bytes.fill(0, 12),
};

for (const [name, damage] of Object.entries(damages)) {
  Deno.test(`with ${name}, every file is possibly changed`, async () => {
    using world = new World();
    const root = world.repository();
    world.write("app/n", "");
    world.write("app/.git/index", damage(Deno.readFileSync(`${root}/.git/index`)));
    const both = "staged unstaged";
    const expected = { "a.txt": both, "b.txt": both, n: both, "src/c.txt": both };
    assert.deepEqual(summary(await scan(world, root, { untracked: false })), expected);
    assert.equal(await compare(root, "src/c.txt"), "different");
  });
}

Deno.test("the files of a tree that cannot be read are possibly staged", async () => {
  using world = new World();
  const root = world.repository("app", { a: "", "src/b": "", "src/c": "", "old/d": "" });
  const trees = ["src", "old"].map((name) => world.git(root, "rev-parse", `HEAD:${name}`));
  world.git(root, "rm", "-q", "src/b", "old/d");
  for (const oid of trees) Deno.removeSync(`${root}/.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`);
  assert.deepEqual(summary(await scan(world, root)), { old: "staged", "src/c": "staged" });
});

Deno.test("random damage to an index or a pack never makes a scan throw", async () => {
  for (const config of ["index.version=2", "index.version=4", "core.splitIndex=true"]) {
    using world = new World();
    const root = world.repository();
    Deno.removeSync(`${root}/.git/index`);
    world.git(root, "config", ...config.split("="));
    world.git(root, "reset", "-q");
    world.git(root, "gc", "-q");
    settle(world, root);
    world.git(root, "rm", "-q", "b.txt");
    world.write("app/new", "");
    const packs = [...Deno.readDirSync(`${root}/.git/objects/pack`)].map(({ name }) => `objects/pack/${name}`);
    for (const seed of seeds(150)) {
      const { below, pick } = random(seed);
      const path = `${root}/.git/${seed % 2 ? "index" : pick(packs.sort())}`;
      const bytes = Deno.readFileSync(path);
      const at = below(bytes.length);
      Deno.chmodSync(path, 0o644);
      Deno.writeFileSync(
        path,
        below(4) ? bytes.slice().fill(pick([0, 255, below(256)]), at, at + 3) : bytes.slice(0, at),
      );
      assert.match(summary(await scan(world, root)).new, /untracked/, `${config}, seed ${seed}`);
      Deno.writeFileSync(path, bytes);
    }
  }
});
