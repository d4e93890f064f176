import assert from "node:assert/strict";
import { as, expectCode, Project } from "../locks/support.ts";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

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
  world.git(world.home, "init", "-q", "empty");
  for (
    const [args, code, message] of [
      [["../escape"], 2, /cannot be the name of a branch/],
      [["main"], 1, /already exists/],
      [["taken"], 1, /exists already/],
      [["fine", "--duration", "soon"], 2, /duration/],
      [["--from", world.home], 2, /not in a Git checkout/],
      [["--from", world.path("empty")], 1, /has no commit yet/],
    ]
  ) expectCode(await world.pl(["worktree", ...args]), code, message);
  expectCode(await world.pl(["worktree"], { env: { PATH: world.home } }), 1, /Cannot run "git"/);
  assert.equal(world.git(world.root, "branch", "--format=%(refname:short)"), "main");
});

Deno.test("the worktree that a refusal offers is the agent's at once, and free for the next session", async () => {
  using world = new Workplace();
  const [bo, cy] = [world.agent("bo"), world.agent("cy")];
  await world.lock("ada");
  const { remedies } = expectAnswer(await bo.write("a.txt"), "deny");
  const tree = (await bo.does(remedies[0])).result.stdout.trim();
  expectAnswer(await cy.write(`${tree}/a.txt`), "deny", /session "bo"/);
  await bo.end();
  expectSilence(await cy.write(`${tree}/a.txt`));
});

for (const [flags, claim] of [["--duration 2h", "checkout"], ["", "explicit"]]) {
  Deno.test(`an agent's worktree ${flags} in ${claim} mode is locked`, async () => {
    using world = new Workplace({ PROJECT_LOCK_CLAIM: claim });
    const { result } = await world.agent("bo").does(`project-lock worktree ${flags}`);
    assert.equal((await world.pl(["check", result.stdout.trim(), "--json"])).json.kind, "lock");
  });
}
