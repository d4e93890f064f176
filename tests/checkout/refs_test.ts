import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { readReflog } from "../../lib/checkout/reflog.ts";
import { readHead, readRef } from "../../lib/checkout/refs.ts";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { World } from "../support/world.ts";
import { GIT_HAS_REFTABLES } from "./status_support.ts";

const STAGES = [
  "git tag -am t t; git branch é; git switch -qc topic",
  'for n in $(seq 12); do echo $n > a.txt; git stash -qm "$(seq $n 300)"; done',
  "git stash drop -q 'stash@{3}'; git stash drop -q; git branch -qD main",
  "seq -f 'create refs/heads/b%g HEAD' 900 | git update-ref --stdin; git pack-refs --all",
  "git stash pop -q; git commit -qam More; git checkout -q --detach",
  "git stash clear",
];

for (const [refs, hash] of [["files", "sha1"], ["reftable", "sha1"], ["reftable", "sha256"]]) {
  const ignore = refs === "reftable" && !GIT_HAS_REFTABLES;
  Deno.test(`HEAD, refs and a reflog read as Git has them, with ${refs} and ${hash}`, { ignore }, async () => {
    using world = new World();
    Object.assign(world.env, { GIT_DEFAULT_REF_FORMAT: refs, GIT_DEFAULT_HASH: hash });
    const checkout = checkoutAt(world.repository());
    const sh = async (script) => (await world.run(["sh", "-c", script], { cwd: checkout.root })).stdout.trim();
    for (const stage of STAGES) {
      await sh(stage);
      const { branch = "", commit } = readHead(checkout);
      assert.equal(`${commit}\n${branch}`.trim(), await sh("git rev-parse HEAD; git branch --show-current"));
      for (const ref of ["refs/heads/main", "refs/heads/é", "refs/heads/b899", "refs/tags/t"]) {
        assert.equal(readRef(checkout.commonDir, ref) ?? "", await sh(`git rev-parse -q --verify ${ref}`), ref);
      }
      const log = readReflog(checkout.commonDir, "refs/stash");
      assert.equal(
        log.map(({ oid, seconds, message }) => `${oid} stash@{${seconds}} ${message.trim()}`).join("\n"),
        await sh("git stash list --date=unix --format='%H %gd %gs'"),
      );
    }
  });
}

Deno.test("A reftable's log block that inflates past the format's 16 MB is damaged", () => {
  using world = new World();
  const [header, footer] = [new Uint8Array(24), new Uint8Array(68)];
  const block = ["g".charCodeAt(0), 0, 0, 0, ...deflateSync(new Uint8Array(2 ** 24 + 2))];
  world.write("git/reftable/tables.list", "a.ref\n");
  world.write("git/reftable/a.ref", Uint8Array.from([...header, ...block, ...footer]));
  assert.throws(() => readReflog(world.path("git"), "refs/stash"), /Damaged reftable/);
});
