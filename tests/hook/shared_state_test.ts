import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

async function twoStashes(world) {
  const [ada, bo] = ["ada", "bo"].map((name) => world.agent(name, { cwd: world.worktree(name) }));
  for (const agent of [ada, bo]) await agent.does(`echo ${agent.session} > a.txt && git stash`);
  return [ada, bo];
}

Deno.test("A bare pop of another worktree's stash entry is refused, with the command for the caller's own", async () => {
  using world = new Workplace({ GIT_COMMITTER_DATE: "2001-01-01T00:00:00Z" });
  const [ada, bo] = await twoStashes(world);
  for (const command of ["git stash drop", "git stash clear", "git stash; git stash pop"]) {
    assert.equal(await ada.judge(command), "deny", command);
  }
  const { remedies } = expectAnswer(await ada.bash("git stash pop"), "deny", /stash@\{0\}: claude session "bo"/);
  await ada.does(remedies[0]);
  await ada.does("git stash && git stash pop");
  await bo.does("git stash pop");
  assert.deepEqual([world.read("ada/a.txt"), world.read("bo/a.txt")], ["ada\n", "bo\n"]);
  assert.deepEqual(await world.owners(ada.cwd), { "a.txt": "ada" });
});

Deno.test("An idle session's stash entry is asked about, and a closed one's may go, saved first", async () => {
  using world = new Workplace();
  const [ada, bo] = await twoStashes(world);
  world.pass(4);
  assert.equal(await ada.judge("git stash pop"), "ask");
  await bo.end();
  await ada.does("git stash drop");
  assert.equal((await world.pl(["rescue", "show", `${ada.cwd}/a.txt`])).stdout, "bo\n");
});

Deno.test("The person's stash entry may be popped, and stays their work, but dropping it is asked about", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  world.git(world.root, "stash");
  const ada = world.agent("ada");
  assert.equal(await ada.judge("git stash drop"), "ask");
  await ada.does("git stash pop");
  assert.deepEqual(await world.owners(), { "a.txt": "person" });
});

const bystanders = [
  ["is in mid-turn", "deny", (ada) => ada.prompt()],
  ["has edits there", "deny", (ada) => ada.write("a.txt").then(() => ada.stop())],
  [
    "has edits there and is idle",
    "ask",
    (ada) => ada.write("a.txt").then(() => ada.stop()).then(() => ada.world.pass(4)),
  ],
  ["had edits there and is closed", "pass", (ada) => ada.write("a.txt").then(() => ada.end())],
  [
    "has committed and ended its turn",
    "pass",
    (ada) => ada.does("echo x > a.txt; git commit -qam x").then(() => ada.stop()),
  ],
  ["has gone to a worktree", "pass", (ada) => ada.write(`${ada.world.worktree("side")}/a.txt`)],
  ["only waits", "pass", (ada) => ada.before("Bash", { command: "project-lock wait ." })],
];
for (const [situation, expected, arrange] of bystanders) {
  Deno.test(`Switching or rewinding gets "${expected}" when another session ${situation}`, async () => {
    using world = new Workplace();
    world.git(world.root, "commit", "-qm", "More", "--allow-empty");
    world.git(world.root, "branch", "other", "HEAD~");
    await arrange(world.agent("ada"));
    const bo = world.agent("bo");
    for (const command of ["git switch other", "git reset --soft HEAD~"]) {
      assert.equal(await bo.judge(command), expected);
    }
    assert.equal(await bo.judge("git switch -c fresh"), "pass");
  });
}

Deno.test("A session is told once when someone else has moved HEAD, and never when it did so itself", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("git commit -qm Own --allow-empty");
  expectSilence(await ada.does("ls"));
  world.git(world.root, "switch", "-qc", "elsewhere");
  expectAnswer(await ada.does("ls"), "pass", /HEAD moved under you .* from "main at \w+" to "elsewhere at \w+"/);
  expectSilence(await ada.does("ls"));
});

Deno.test("A pop that would take the person's entry for the agent's own is asked about, but no drop of what is back", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("echo ada > a.txt && git stash");
  world.write("app/b.txt", "the person's\n");
  world.git(world.root, "stash");
  await ada.does(expectAnswer(await ada.bash("git stash pop"), "ask").remedies[0]);
  assert.equal(await ada.judge("git stash apply && git stash drop"), "pass");
  await ada.does("git stash apply");
  await ada.does("git stash drop");
});

Deno.test("An entry stays the agent's when it stashes the very same commit again", async () => {
  const date = "2001-01-01T00:00:00Z";
  using world = new Workplace({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  const ada = world.agent("ada");
  for (
    const command of [
      "echo ada > a.txt && git add a.txt",
      "git stash -k",
      "git stash",
      "git stash pop",
      "git reset --hard",
    ]
  ) {
    expectSilence(await ada.does(command));
  }
});
