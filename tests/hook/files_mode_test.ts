import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

const FILES = { PROJECT_LOCK_CLAIM: "files" };

Deno.test("Ten agents edit ten files at once unrefused, and of ten on one file only one gets it", async () => {
  using world = new Workplace(FILES);
  const agents = Array.from({ length: 10 }, (_, number) => world.agent(`agent-${number}`));
  for (const answer of await Promise.all(agents.map((agent) => agent.write(agent.session)))) expectSilence(answer);
  const answers = await Promise.all(agents.map((agent) => agent.write("a.txt")));
  const winners = agents.filter((_, number) => answers[number].decision === "pass").map(({ session }) => session);
  assert.equal(winners.length, 1);
  assert.deepEqual(await world.owners(), {
    "a.txt": winners[0],
    ...Object.fromEntries(agents.map(({ session }) => [session, session])),
  });
});

const endings = [
  ["staged", "deny", (ada) => ada.does("git add a.txt")],
  ["left by an idle session", "ask", (ada) => ada.world.pass(4)],
  ["committed", "pass", (ada) => ada.does("git commit -qm A a.txt")],
  ["reverted", "pass", (ada) => ada.world.git(ada.cwd, "checkout", "a.txt")],
  ["left by a closed session", "pass", (ada) => ada.end()],
];
for (const [state, expected, arrange] of endings) {
  Deno.test(`Writing a claimed file that is ${state} gets "${expected}"`, async () => {
    using world = new Workplace(FILES);
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.write("a.txt");
    await ada.stop();
    await arrange(ada);
    expectAnswer(await bo.write("a.txt"), expected);
    if (expected === "pass") expectSilence(await bo.write("a.txt", "again\n"));
  });
}

Deno.test("Tree-wide operations wait for the others' claims, and all else goes on", async () => {
  using world = new Workplace(FILES, { ".gitignore": "*.log\n", "a.txt": "a\n", "src/c.txt": "c\n" });
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.does("echo ada > a.txt; echo ada > test.log");
  for (const command of ["prettier --write .", "git stash", "git checkout .", "git add -A", "mv a.txt z", "rm a.txt"]) {
    assert.equal(await bo.judge(command), "deny", command);
  }
  for (const command of ["prettier --write src", "npm install", "npm test > test.log", "git commit -m x src/c.txt"]) {
    assert.equal(await bo.judge(command), "pass", command);
  }
});

Deno.test("A subagent is kept only from the files of a sibling that is still running", async () => {
  using world = new Workplace(FILES);
  const ada = world.agent("ada");
  const [left, right] = [ada.subagent("left"), ada.subagent("right")];
  await ada.write("a.txt");
  expectAnswer(await left.write("a.txt"), "pass");
  expectAnswer(await right.write("a.txt"), "deny", /subagent "left"/);
  await left.stop();
  expectAnswer(await right.write("a.txt"), "pass");
});
