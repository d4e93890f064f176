import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

Deno.test("A discard is refused over an active session's edit, and passes on the caller's own file", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  await ada.stop();
  await bo.write("b.txt");

  const refusal = expectAnswer(await bo.bash("git checkout ."), "deny", /"a\.txt": claude session "ada" \(active\)/);
  assert.doesNotMatch(refusal.text.split("To discard")[0], /b\.txt/);
  await bo.does("git checkout -- b.txt");
  assert.deepEqual([world.read("app/a.txt"), world.read("app/b.txt")], ["by ada\n", "b\n"]);
});

for (
  const command of [
    "git reset --hard",
    "git restore .",
    "git clean -fd",
    "rm -rf src",
    "git stash -u",
    "git add -A",
    "git commit -am x",
  ]
) {
  Deno.test(`Each remedy for a refused \`${command}\` passes the hook, works, and spares the other's work`, async () => {
    using world = new Workplace({}, { "src/a.txt": "a\n", "src/b[1].txt": "b\n" });
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.does("echo ada > src/a.txt; echo ada > src/b1.txt");
    await ada.stop();
    await bo.does("echo bo > 'src/b[1].txt'; echo bo > \"src/it's new\"");
    const before = world.git(world.root, "status", "--porcelain");

    const { remedies } = expectAnswer(await bo.bash(command), "deny", /session "ada"/, /your own changes only/);
    for (const remedy of remedies) await bo.does(remedy);
    const after = world.git(world.root, "status", "--porcelain");
    assert.notEqual(after, before);
    assert.match(after, /^ M src\/a\.txt$/m);
    assert.match(after, /^\?\? src\/b1\.txt$/m);
  });
}

Deno.test("A file that the person changed stays theirs under an agent's edit, and can be restored", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  const helper = world.agent("ada").subagent("helper");
  await helper.does("sed -i.bak s/person/agent/ a.txt");

  expectAnswer(await helper.bash("git checkout -- a.txt", { approved: true }), "ask", /"a\.txt": the person and you/);
  assert.equal(world.read("app/a.txt"), "a\n");
  const saved = (await world.pl(["rescue", "list", "a.txt", "--json"])).json;
  await world.pl(["rescue", "restore", String(saved.at(-1).id)]);
  assert.equal(world.read("app/a.txt"), "the person's\n");
});

Deno.test("A solo agent edits, formats, stashes, pops, resets and commits, and hears nothing", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/prettier", "#!/bin/sh\nfor f in *.txt src/*.txt; do echo tidy >> $f; done\n"), 0o755);
  Deno.chmodSync(world.write("bin/generate", "#!/bin/sh\nmkdir -p gen; date +%N > gen/out; echo x >> b.txt\n"), 0o755);
  const ada = world.agent("ada");
  expectSilence(await ada.start());
  expectSilence(await ada.prompt());
  expectSilence(await ada.write("a.txt"));
  expectSilence(await ada.write("new/file.txt"));
  for (
    const command of [
      "prettier --write .",
      "git stash -u",
      "git stash pop",
      "git stash && generate && git checkout . && git stash pop",
      "git reset --hard && git clean -fd",
      "generate && git add -A",
      "generate",
      "git reset --hard",
      "mv src lib && git mv a.txt z.txt && rm b.txt",
      "git reset --hard && git clean -fd",
      "chmod +x a.txt",
      "git checkout .",
      "git switch -c topic && generate && git add -A && git commit -m Generate",
      "git reset --soft HEAD~",
      "git stash && git stash drop",
      "echo more >> a.txt && git commit -am More && git switch main",
    ]
  ) expectSilence(await ada.does(command));
  expectSilence(await ada.stop());
  assert.equal(world.git(world.root, "status", "--porcelain"), "");
});

const states = [
  ["active", "deny", () => {}],
  ["idle", "ask", (world) => world.pass(4)],
  ["closed", "ask", (_, ada) => ada.end()],
];
for (const [state, discarding, become] of states) {
  Deno.test(`The guard's table holds for the changes of a session that is ${state}`, async () => {
    using world = new Workplace();
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.does("echo ada > src/c.txt; echo ada > src/new.txt");
    await ada.stop();
    await become(world, ada);
    const gathering = state === "active" ? "deny" : "pass";
    const table = {
      "git restore src": discarding,
      "git clean -f": discarding,
      "rm -r src": discarding,
      "rm -rf src/*": discarding,
      "cd .. && rm -rf app": discarding,
      "git stash": gathering,
      "git add .": gathering,
      "git commit -am x": gathering,
      "git pull --autostash": gathering,
      "git add src/c.txt": "pass",
      "git checkout a.txt": "pass",
      "rm src/new.txt": "pass",
      "git clean -n": "pass",
    };
    for (const [command, expected] of Object.entries(table)) assert.equal(await bo.judge(command), expected, command);
  });
}

Deno.test("Overwriting an active session's file gets a note, once, and the file is then both's", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  await ada.stop();
  expectAnswer(await bo.write("a.txt"), "pass", /another agent's uncommitted work/, /session "ada"/);
  expectSilence(await bo.write("a.txt", "again\n"));
  assert.deepEqual(await world.owners(), { "a.txt": "ada bo" });
});

Deno.test("A main agent may discard its subagents' work, but they may not discard its or each other's", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  const [left, right] = [ada.subagent("left"), ada.subagent("right")];
  await ada.write("a.txt");
  await left.write("b.txt");
  expectAnswer(await right.bash("git checkout b.txt"), "deny", /subagent "left"/);
  expectAnswer(await left.bash("git checkout a.txt"), "deny", /session "ada"/);
  expectAnswer(await left.bash("git stash"), "deny", /stash push -- b\.txt/);
  await ada.does("git checkout .");
});

Deno.test("A file that the person changes after the agent is the person's too", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.write("a.txt");
  world.write("app/a.txt", "by ada, and the person\n");
  expectAnswer(await ada.bash("git checkout ."), "ask", /you and the person/);
});

Deno.test("Work stops being its owner's once it is committed or reverted, seen or unseen", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  for (const name of ["a.txt", "b.txt", "src/c.txt"]) world.write(`app/${name}`, "the person's\n");
  await ada.does("echo ada >> a.txt; echo ada >> b.txt; echo ada >> src/c.txt");
  world.write("app/a.txt", "finished\n");
  world.git(world.root, "commit", "-qm", "Finish", "a.txt");
  world.git(world.root, "checkout", "b.txt");
  world.write("bin/generate.sh", "echo generated >> a.txt");
  await ada.does("echo ada >> b.txt; sh < ../bin/generate.sh");
  assert.deepEqual(await world.owners(), { "a.txt": "ada", "b.txt": "ada", "src/c.txt": "ada person" });
});

Deno.test("What the person staged is theirs, while the agent's edit on top of it is its own", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "staged\n");
  world.git(world.root, "add", "a.txt");
  const ada = world.agent("ada");
  await ada.write("a.txt");
  assert.equal(await ada.judge("git reset --hard"), "ask");
  await ada.does("git checkout -- a.txt");
  assert.equal(world.read("app/a.txt"), "staged\n");
});

Deno.test("The person's work stays theirs when an agent moves, stages or stashes it", async () => {
  using world = new Workplace();
  world.write("app/src/c.txt", "the person's\n");
  world.write("app/notes.txt", "the person's\n");
  const ada = world.agent("ada");
  assert.equal(await ada.judge("git stash -u && git stash drop"), "ask");
  assert.equal(await ada.judge("git add notes.txt && git reset --hard -q && true"), "ask");
  assert.equal(await ada.judge("git stash -u && git reset --hard"), "pass");
  await ada.does("git stash -u");
  assert.equal(await ada.judge("git stash drop"), "ask");
  await ada.does("git stash pop");
  await ada.does("mv src lib; mv notes.txt todo.txt");
  const owners = await world.owners();
  assert.match(owners["lib/c.txt"], /person/);
  assert.match(owners["todo.txt"], /person/);
});

Deno.test("A script's change to a file that the person had changed before the prompt leaves it theirs", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  Deno.chmodSync(world.write("bin/tidy", "#!/bin/sh\necho tidy >> a.txt; echo tidy >> b.txt\n"), 0o755);
  const ada = world.agent("ada");
  await ada.prompt();
  await ada.does("tidy");
  assert.deepEqual(await world.owners(), { "a.txt": "ada person", "b.txt": "ada" });
});

Deno.test("What changes while a rejected call or a dev server seems to run is not the agent's alone", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.bash("true || npm run dev; ./serve", { run_in_background: true });
  world.write("app/b.txt", "the person's\n");
  await ada.before("Edit", { file_path: `${world.root}/a.txt` });
  world.write("app/a.txt", "the person's\n");
  await ada.prompt();
  assert.deepEqual(await world.owners(), { "a.txt": "ada person", "b.txt": "person" });
});

Deno.test("A session's first write brings one note about the person's changes", async () => {
  using world = new Workplace();
  world.write("app/b.txt", "the person's\n");
  const ada = world.agent("ada");
  expectSilence(await ada.does("git status"));
  expectAnswer(await ada.write("a.txt"), "pass", /the person has uncommitted changes in 1 file/, /b\.txt/);
  expectSilence(await ada.write("src/c.txt"));
});

Deno.test("Removing a worktree, or a folder of checkouts, is judged by the changes inside", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  const [dirty, clean] = [world.worktree("trees/dirty"), world.worktree("trees/clean")];
  world.write(`${dirty}/notes.txt`, "the person's\n");
  assert.equal(await ada.judge(`git worktree remove --force ${dirty}`), "ask");
  assert.equal(await ada.judge("rm -rf ../trees"), "ask");
  expectAnswer(
    await world.agent("ada", { cwd: dirty }).before("ExitWorktree", { action: "remove" }),
    "ask",
    /notes\.txt/,
  );
  await ada.does(`git worktree remove ${clean}`);
  assert.equal(existsSync(clean), false);
});

Deno.test("An agent may remove a project that it has just created", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/scaffold", "#!/bin/sh\ngit init -q $1 && echo x > $1/main.c\n"), 0o755);
  const ada = world.agent("ada");
  await ada.does("scaffold demo");
  await ada.does("rm -rf demo");
});

Deno.test("adopt makes the person's changes the caller's, on the record, but not an active session's", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("a.txt");
  await ada.stop();
  world.write("app/b.txt", "the person's\n");
  world.git(world.root, "add", "b.txt");

  const { remedies } = expectAnswer(await bo.bash("git checkout HEAD -- b.txt"), "ask");
  await bo.does(remedies.at(-1));
  assert.match(world.read("state/audit.jsonl"), /"action":"adopt".*"paths":\["b.txt"\]/);
  await bo.does("git checkout HEAD -- b.txt");

  for (const { result } of [await bo.bash("project-lock adopt ."), { result: await world.pl(["adopt", "a.txt"]) }]) {
    assert.equal(result.code, 3);
    assert.match(result.stderr, /Nothing was adopted: "a.txt" is the work of claude session "ada"/);
  }
  assert.match((await world.pl(["adopt", "nope"])).stderr, /does not exist/);
  assert.deepEqual(await world.owners(), { "a.txt": "ada" });
  assert.match((await world.pl(["check"])).stdout, /changes: +1 file by claude session "ada"/);
});

Deno.test(
  "A person at a terminal can adopt an active session's changes",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    using world = new Workplace();
    await world.agent("ada").write("a.txt");
    await world.run(["script", "-qec", "project-lock adopt a.txt", "/dev/null"], { cwd: world.root });
    assert.deepEqual(await world.owners(), { "a.txt": "person" });
  },
);

Deno.test("With the guard off, a discard passes", async () => {
  using world = new Workplace({ PROJECT_LOCK_GUARD: "off" });
  world.write("app/a.txt", "the person's\n");
  expectSilence(await world.agent("ada").does("git checkout ."));
});
