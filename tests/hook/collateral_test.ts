import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

const DIVERGED = "git switch -qc topic; echo t >> a.txt; echo n > n; git add -A; git commit -qm T; " +
  "git switch -q main; echo m >> a.txt; git commit -qam M";
const SUBMODULE = "git clone -q . ../sub; git -c protocol.file.allow=always submodule add ../sub sub; git commit -m S";
const BEHIND =
  "git clone -q . ../up; git remote add origin ../up; git fetch; cd ../up; echo n > n; git add n; git commit -m N";
const IGNORED_THERE = "echo x > .env; git add .env; git commit -m E; git switch -c other; git rm .env; " +
  "echo .env > .gitignore; git add -A; git commit -m I";

/** The person's set-up, the file that they then write, an agent's command, and the answer. */
const losses = [
  [`${DIVERGED}; git rebase topic`, "b.txt", "git rebase --abort", "ask"],
  [`${DIVERGED}; git merge topic`, "a.txt", "git merge --abort", "ask"],
  [`${DIVERGED}; git cherry-pick topic`, "a.txt", "git cherry-pick --skip", "ask"],
  [`${DIVERGED}; git merge topic`, "a.txt", "git checkout --theirs a.txt", "pass"],
  [`${DIVERGED}; git merge topic`, "b.txt", "git checkout --ours a.txt b.txt", "ask"],
  [DIVERGED, "n", "git reset --hard topic", "ask"],
  [DIVERGED, "n", "git checkout topic~0 -- .", "ask"],
  [DIVERGED, "n", "git checkout -f @{-1}", "pass"],
  [DIVERGED, "n/notes", "git reset --hard topic", "ask"],
  [BEHIND, "n", "git fetch && git reset --hard origin/main", "pass"],
  [IGNORED_THERE, ".env", "git switch main", "pass"],
  [SUBMODULE, "sub/a.txt", "git submodule update --force", "ask"],
  [SUBMODULE, "sub/a.txt", "git submodule deinit -f sub", "ask"],
  [SUBMODULE, "sub/a.txt", "git rm -f sub", "ask"],
  [`${SUBMODULE}; git config submodule.recurse true`, "sub/a.txt", "git reset --hard", "ask"],
  ["git worktree add trees/x", "trees/x/a.txt", "git clean -ffd", "ask"],
  ["git worktree add trees/x; echo trees/ >> .git/info/exclude", "trees/x/a.txt", "git clean -ffdx", "ask"],
  ["true", "a.txt", "git diff --name-only | xargs git checkout", "ask"],
  ["true", "a.txt", "git checkout $(echo txt.a | rev)", "pass"],
  [`${DIVERGED}; git merge topic`, "a.txt", "git diff --name-only --diff-filter=U | xargs git checkout --ours", "pass"],
  ["true", "a.txt", "git diff | git apply -R", "pass"],
  ["true", "wip/notes", "mv wip ../away", "pass"],
];
for (const [setUp, file, command, expected] of losses) {
  Deno.test(`\`${command}\` gets "${expected}" over the person's ${file}, which is saved first`, async () => {
    using world = new Workplace();
    await world.run(["sh", "-c", setUp], { cwd: world.root });
    const path = world.write(`app/${file}`, "the person's\n");
    expectAnswer(await world.agent("ada").bash(command, { approved: true }), expected);
    assert.notEqual((await world.run(["cat", path])).stdout, "the person's\n");
    assert.equal((await world.pl(["rescue", "show", path])).stdout, "the person's\n");
  });
}

Deno.test("An agent aborts its own merge and checks out other commits unasked, beside the person's files", async () => {
  using world = new Workplace();
  await world.run(["sh", "-c", DIVERGED], { cwd: world.root });
  world.write("app/notes.txt", "the person's\n");
  const ada = world.agent("ada");
  for (
    const [conflicting, giveUp] of [["merge", "merge --abort"], ["rebase", "rebase --abort"], [
      "cherry-pick",
      "reset --hard",
    ]]
  ) {
    assert.equal((await ada.bash(`git ${conflicting} topic`)).result.code, 1);
    expectSilence(await ada.does(`git ${giveUp}`));
  }
  expectSilence(await ada.does("git reset --hard topic"));
});

Deno.test("The remedy for a refused stash works on a staged rename", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  await ada.stop();
  await bo.does("git mv b.txt z.txt");
  await bo.does(expectAnswer(await bo.bash("git stash"), "deny").remedies[0]);
  assert.equal(world.git(world.root, "status", "--porcelain"), " M a.txt");
});

Deno.test("Amending passes under a reader, and removing a link to a checkout says nothing of that checkout", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.prompt();
  world.write(`${world.repository("lib")}/a.txt`, "the person's\n");
  expectSilence(await bo.does("git commit -q --amend -m Renamed && ln -s ../lib lib"));
  expectSilence(await bo.does("rm -rf lib"));
});

Deno.test("A subagent may edit after a finished sibling, and is sent to the main agent for the rest", async () => {
  using world = new Workplace();
  const [first, second] = ["first", "second"].map((name) => world.agent("ada").subagent(name));
  await first.write("a.txt");
  await first.stop();
  expectSilence(await second.write("a.txt"));
  const { text } = expectAnswer(
    await second.bash("git add -A && git commit -m All"),
    "deny",
    /leave that to the main agent/,
  );
  assert.equal(text.match(/refused/g).length, 1);
  await second.does("git add a.txt && git commit -m Named a.txt");
});
