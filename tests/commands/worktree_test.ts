import assert from "node:assert/strict";
import { as, expectCode, Project } from "../locks/support.ts";

Deno.test("worktree is the way out of a held checkout, and leaves that checkout clean", async () => {
  using world = new Project();
  const held = await world.lock([], as("ada"));
  const { stdout } = expectCode(await world.cli(["worktree", "fix/login", "--from", world.root], as("bo")), 0);
  const path = `${world.root}/.worktrees/fix/login`;
  assert.equal(stdout, `${path}\n`);
  assert.partialDeepStrictEqual(await world.status([path], as("bo")), { mine: true, lock: { branch: "fix/login" } });
  assert.equal(world.git(world.root, "status", "--porcelain") + world.git(path, "status", "--porcelain"), "");
  assert.deepEqual(world.record, held);

  world.git(path, "commit", "-q", "--allow-empty", "-m", "Ahead");
  const fresh = await Promise.all([1, 2, 3].map(() => world.pl(["worktree", "--json"], { cwd: path })));
  for (const { root } of fresh.map((result) => expectCode(result, 0).json)) {
    assert.match(root, /app\/\.worktrees\/work-\w+$/);
    assert.equal(world.git(root, "log", "-1", "--format=%s"), "Ahead");
  }
});

Deno.test("worktree creates nothing when it cannot finish", async () => {
  using world = new Project();
  world.write("app/.worktrees/taken/file", "");
  for (
    const [args, code, message] of [
      [["../escape"], 2, /cannot be the name of a branch/],
      [["main"], 1, /already exists/],
      [["taken"], 1, /exists already/],
      [["fine", "--duration", "soon"], 2, /duration/],
      [["--from", world.home], 2, /not in a Git checkout/],
    ]
  ) expectCode(await world.pl(["worktree", ...args]), code, message);
  assert.equal(world.git(world.root, "branch", "--format=%(refname:short)"), "main");
});
