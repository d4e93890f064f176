import assert from "node:assert/strict";
import { deadPid } from "../locks/support.ts";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

const RACERS = 16;

Deno.test("The first writer leases a checkout until its turn ends; another may read, and leave for a worktree", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  expectSilence(await ada.does("cat a.txt && git log"));
  assert.equal(await ada.judge("npm test"), "pass");
  assert.deepEqual(world.leases, {});
  expectSilence(await ada.write("a.txt"));

  expectAnswer(await bo.start(), "pass", /in use by someone else/, /session "ada"/);
  const { remedies } = expectAnswer(await bo.write("b.txt"), "deny", /session "ada"/, /Reason/, /Until its turn ends/);
  for (const command of ["git reset --hard", "npm test", "cd / && touch $HOME/app/x", "rm -rf .."]) {
    assert.equal(await bo.judge(command), "deny", command);
  }
  await bo.does("cat a.txt && git status && git diff");
  const tree = (await bo.does(remedies[1])).result.stdout.trim();
  expectSilence(await bo.write(`${tree}/b.txt`));

  const waiting = bo.does(remedies[0]);
  await ada.stop();
  await waiting;
  expectSilence(await bo.write("b.txt"));
  assert.equal(world.git(world.root, "status", "--porcelain"), " M a.txt\n M b.txt");
});

Deno.test("Only the holder's stop or end releases a lease", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  await Promise.all([bo.stop(), bo.end(), ada.subagent("helper").stop(), ada.send("PreCompact")]);
  assert.deepEqual(world.leases, { [world.root]: "ada" });
  await ada.end();
  assert.deepEqual(world.leases, {});
});

Deno.test("A lapsed lease is taken over on the record, and both sessions are told", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  world.pass(2);
  await ada.does("true");
  world.pass(2);
  expectAnswer(await bo.write("b.txt"), "deny");
  world.pass(2);
  expectAnswer(await bo.write("b.txt"), "pass", /took over a stale lease/);
  expectAnswer(await ada.bash("ls"), "pass", /Your lease .* was taken over/);
  expectAnswer(await ada.write("a.txt"), "deny", /session "bo"/);
  assert.equal((await world.pl(["log", "--action", "takeover", "--json"])).json.length, 1);
});

const calls = [
  ["until its timeout", { timeout: 20 * 60_000 }, 19, 2],
  ["for ten minutes if it has none", {}, 9, 2],
];
for (const [howLong, input, within, beyond] of calls) {
  Deno.test(`A call in flight keeps a lease ${howLong}`, async () => {
    using world = new Workplace();
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.write("a.txt");
    await ada.before("Bash", { command: "sleep 3000", ...input });
    world.pass(within);
    expectAnswer(await bo.write("b.txt"), "deny");
    world.pass(beyond);
    expectAnswer(await bo.write("b.txt"), "pass");
  });
}

Deno.test("The next prompt ends a call of which nothing more was heard", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.before("Edit", { file_path: `${world.root}/a.txt` });
  await ada.prompt();
  world.pass(4);
  expectAnswer(await world.agent("bo").write("b.txt"), "pass");
});

const background = [
  ["a subagent", true, (ada) => ada.subagent("helper").start(), { id: "helper", type: "subagent" }],
  ["a command known to write", true, undefined, { type: "shell", command: "sleep 0; echo x > late.txt" }],
  ["a dev server", false, undefined, { type: "shell", command: "./serve > serve.log" }],
];
for (const [what, keeps, begin, task] of background) {
  Deno.test(`In the background, ${what} ${keeps ? "keeps" : "does not keep"} the lease past the turn`, async () => {
    using world = new Workplace();
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.write("a.txt");
    await (begin?.(ada) ?? ada.bash(task.command, { run_in_background: true }));
    await ada.stop({ background_tasks: [{ ...task, status: "running" }] });
    world.pass(9);
    assert.equal(await bo.judge("./try"), keeps ? "deny" : "pass");
    world.pass(2);
    assert.equal(await bo.judge("./try"), "pass");
  });
}

Deno.test("The lease goes when the last background work ends", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.subagent("helper").write("a.txt");
  await ada.stop({ background_tasks: [{ id: "helper", type: "subagent", status: "running" }] });
  await ada.subagent("helper").stop();
  assert.deepEqual(world.leases, {});

  await ada.bash("echo x > late.txt", { run_in_background: true });
  await ada.stop({ background_tasks: [] });
  assert.deepEqual(world.leases, {});
});

Deno.test("After /clear the new session has the old one's lock, lease and edits, and no other session does", async () => {
  using world = new Workplace();
  const other = world.repository("other");
  const [before, after] = ["before", "after"].map((name) => world.agent(name, { pid: Deno.pid }));
  await before.write("a.txt");
  await world.lock("before", other);
  await before.end("clear");
  const stranger = world.agent("stranger", { pid: Deno.ppid });
  await stranger.start("clear");
  expectAnswer(await stranger.write("a.txt"), "deny");

  expectSilence(await after.start("clear"));
  expectSilence(await after.write(`${other}/a.txt`));
  await after.does(`git checkout . && project-lock release ${other}`);
  assert.deepEqual(world.leases, { [world.root]: "after" });
});

Deno.test("A resumed session has its edits back", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.write("a.txt");
  await ada.end();
  assert.deepEqual(await world.owners(), { "a.txt": "person" });
  await ada.start("resume");
  await ada.does("git checkout .");
});

Deno.test("After a crash, the printed wait clears the way at once", async () => {
  using world = new Workplace();
  await world.agent("crashed", { pid: await deadPid(world) }).write("a.txt");
  const bo = world.agent("bo");
  await bo.does((await bo.write("b.txt")).remedies[0]);
  expectAnswer(await bo.write("b.txt"), "pass", /the person has uncommitted changes/);
});

Deno.test("Outside Git a lease covers the project directory, but never home, temp space or a client's notes", async () => {
  using world = new Workplace();
  const plain = world.path("plain");
  world.write("plain/x", "");
  for (const cwd of [plain, world.home, world.env.TMPDIR, "/"]) {
    const ada = world.agent("ada", { cwd });
    for (const path of ["tmp/x", ".claude/plans/x.md", "loose.txt", "plain/x"]) await ada.write(world.path(path));
  }
  assert.deepEqual(world.leases, { [plain]: "ada" });
  expectAnswer(await world.agent("bo").write(`${plain}/deep/y`), "deny");
});

Deno.test("A home directory under Git does not join the loose projects in it", async () => {
  using world = new Workplace();
  world.git(world.home, "init", "-q");
  for (const name of ["one", "two"]) {
    world.write(`${name}/x`, "");
    expectSilence(await world.agent(name, { cwd: world.path(name) }).write("x"));
  }
  assert.deepEqual(world.leases, { [world.path("one")]: "one", [world.path("two")]: "two" });
});

Deno.test("In start mode the lease is taken at session start, and the newcomer is told", async () => {
  using world = new Workplace({ PROJECT_LOCK_CLAIM: "start" });
  expectSilence(await world.agent("ada").start());
  expectAnswer(await world.agent("bo").start(), "pass", /session "ada"/);
  expectAnswer(await world.agent("bo").write("a.txt"), "deny");
  await world.agent("bo").does("cat a.txt");
});

Deno.test("In explicit mode an unlocked edit is refused with the command that allows it", async () => {
  using world = new Workplace({ PROJECT_LOCK_CLAIM: "explicit" });
  const ada = world.agent("ada");
  expectSilence(await ada.write(world.path("tmp/scratch.txt")));
  await ada.does("touch b.txt");
  for (const path of ["a.txt", world.write("plain/x", "")]) {
    await ada.does(expectAnswer(await ada.write(path), "deny", /must be locked/).remedies[0]);
    expectSilence(await ada.write(path));
  }
  assert.deepEqual(world.leases, {});
});

Deno.test("The lease hook's own variables still set the time to live and turn leases off", async () => {
  using world = new Workplace();
  await world.agent("ada").write("a.txt");
  world.pass(1);
  expectSilence(await world.agent("bo", { env: { CC_LEASE_DISABLE: "1" } }).write("b.txt"));
  assert.deepEqual(world.leases, { [world.root]: "ada" });
  expectAnswer(await world.agent("cy", { env: { CC_LEASE_HEARTBEAT_TTL: "30" } }).write("c.txt"), "pass", /stale/);
});

for (const kind of ["free", "lapsed"]) {
  Deno.test(`${RACERS} hooks racing for a ${kind} lease have one winner in every round`, async () => {
    using world = new Workplace();
    if (kind === "lapsed") await world.agent("first").write("a.txt");
    for (let round = 0; round < Number(Deno.env.get("RACE_ROUNDS") ?? 2); round++) {
      if (kind === "lapsed") world.pass(11);
      const racers = Array.from({ length: RACERS }, (_, number) => world.agent(`racer-${round}-${number}`));
      const answers = await Promise.all(racers.map((racer) => racer.before("Write", { file_path: `${world.root}/x` })));
      const winners = racers.filter((_, number) => answers[number].decision === "pass");
      assert.deepEqual(winners.map(({ session }) => session), [world.leases[world.root]]);
      if (kind === "free") await winners[0].stop();
    }
  });
}

Deno.test("Hooks racing with `acquire` leave one holder", async () => {
  using world = new Workplace();
  for (let round = 0; round < Number(Deno.env.get("RACE_ROUNDS") ?? 2); round++) {
    const root = world.repository(`round-${round}`);
    const terms = ["--reason", "race", "--duration", "1m", "--session"];
    const won = await Promise.all(
      Array.from(
        { length: 8 },
        async (_, number) =>
          number % 2
            ? (await world.pl(["acquire", root, ...terms, `cli-${number}`])).code === 0
            : (await world.agent(`hook-${number}`).before("Write", { file_path: `${root}/x` })).decision === "pass",
      ),
    );
    assert.equal(won.filter(Boolean).length, 1);
  }
});
