import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";
const FILES = { "a.txt": "a\n", "b.txt": LINES };
/** `topic` conflicts in `a.txt`, and changes the top of `b.txt`. `clean` does only the latter. */
const DIVERGED = "git switch -qc clean; sed -i s/1/one/ b.txt; git commit -qam C; git switch -qc topic; " +
  "echo t >> a.txt; git commit -qam T; git switch -q main; echo m >> a.txt; git commit -qam M";

const detours = [
  ["new.txt", "mv new.txt $TMPDIR/kept", "mv $TMPDIR/kept new.txt"],
  ["wip/new.txt", "mv wip $TMPDIR/kept", "mv $TMPDIR/kept wip"],
  ["b.txt", "cp b.txt $TMPDIR/kept; git show HEAD:b.txt > b.txt", "cp $TMPDIR/kept b.txt"],
  ["b.txt", "git diff > $TMPDIR/kept", "git apply -R $TMPDIR/kept", "git apply $TMPDIR/kept"],
  ["b.txt", "git rebase --autostash clean"],
  ["b.txt", "git rebase --autostash topic", "git rebase --abort"],
  ["b.txt", "git rebase --autostash topic", "echo r > a.txt; git add a.txt", "GIT_EDITOR=true git rebase --continue"],
  ["b.txt", "git merge --autostash topic", "echo r > a.txt; git add a.txt", "git commit --no-edit"],
];
for (const [file, ...commands] of detours) {
  Deno.test(`The person's work is still theirs after ${commands.map((line) => `\`${line}\``).join(", ")}`, async () => {
    using world = new Workplace({}, FILES);
    await world.run(["sh", "-c", DIVERGED], { cwd: world.root });
    world.write(`app/${file}`, `${LINES}the person's\n`);
    const ada = world.agent("ada");
    for (const command of commands) {
      expectAnswer(await ada.bash(command), "pass");
      await ada.stop();
    }
    assert.match(world.read(`app/${file}`), /the person's/);
    assert.deepEqual(await world.owners(), { [file]: "person" });
  });
}

Deno.test("Bytes that come back after a commit, an adoption or in another session are their writer's", async () => {
  const sequels = [
    ["ada", "cp $TMPDIR/kept a.txt; git commit -qam A; echo b > a.txt; git commit -qam B"],
    ["ada", "cp $TMPDIR/kept a.txt; project-lock adopt a.txt; git checkout -q a.txt"],
    ["bo", "true"],
  ];
  for (const [session, sequel] of sequels) {
    using world = new Workplace();
    world.write("app/a.txt", "the person's\n");
    await world.agent("ada").does("cp a.txt $TMPDIR/kept; git show HEAD:a.txt > a.txt");
    await world.agent("ada").stop();
    for (const command of [...sequel.split("; "), "cp $TMPDIR/kept a.txt"]) await world.agent(session).does(command);
    assert.deepEqual(await world.owners(), { "a.txt": session }, sequel);
  }
});

Deno.test("In mid-merge, the remedy for a refused commit concludes the merge without the other's work", async () => {
  using world = new Workplace({}, { ...FILES, "c.txt": "c\n" });
  await world.run(["sh", "-c", DIVERGED], { cwd: world.root });
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.write("c.txt");
  await ada.stop();
  await bo.bash("git merge topic");
  await bo.write("a.txt");
  for (const command of ["git stash", "git checkout .", "git reset --hard"]) {
    assert.doesNotMatch(expectAnswer(await bo.bash(command), "deny").text, /your own changes only/);
  }
  await bo.does(expectAnswer(await bo.bash("git commit -am Merge"), "deny").remedies[0]);
  assert.equal(world.git(world.root, "status", "--porcelain"), " M c.txt");
  assert.equal(world.git(world.root, "rev-parse", "HEAD^2"), world.git(world.root, "rev-parse", "topic"));
});

Deno.test("The remedy for a commit of another's staged work keeps the file that the call has named", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await ada.does("echo x > a.txt; git add a.txt");
  await ada.stop();
  await bo.write("b.txt");
  await bo.does(expectAnswer(await bo.bash("git add b.txt && git commit -m B"), "deny").remedies[0]);
  assert.equal(world.git(world.root, "status", "--porcelain"), "M  a.txt");
});

Deno.test("A call may discard what it adopts first, and nothing more", async () => {
  using world = new Workplace();
  for (const file of ["a.txt", "src/c.txt"]) world.write(`app/${file}`, "the person's\n");
  const ada = world.agent("ada");
  assert.equal(await ada.judge("git checkout . && project-lock adopt ."), "ask");
  assert.equal(await ada.judge("project-lock adopt src && git checkout ."), "ask");
  await ada.does("project-lock adopt . && git stash");
  expectSilence(await ada.does("git stash drop"));
});

Deno.test("A heap of new files hides no edit of the person's from the look at the prompt", async () => {
  using world = new Workplace();
  for (let number = 0; number <= 5000; number++) world.write(`app/Heap/${number}`, "");
  world.write("app/src/c.txt", "the person's\n");
  const ada = world.agent("ada");
  await ada.prompt();
  Deno.chmodSync(world.write("bin/fixer", "#!/bin/sh\necho fixed >> src/c.txt"), 0o755);
  await ada.does("fixer");
  assert.equal(await ada.judge("git checkout src"), "ask");
});

Deno.test("In a heap of an agent's own files, another's new file is still found, and the rest passes", async () => {
  using world = new Workplace();
  const [ada, bo] = [world.agent("ada"), world.agent("bo")];
  await bo.write("zz.txt");
  await bo.stop();
  Deno.chmodSync(world.write("bin/generate", "#!/bin/sh\nmkdir out; cd out; seq 5100 | xargs touch"), 0o755);
  await ada.does("generate");
  expectAnswer(await ada.bash("git clean -fd"), "deny", /in 1 file/, /"bo"/);
  expectSilence(await ada.does("rm -rf out"));
});

Deno.test("A filtered file that is as new as the index is no change", async () => {
  using world = new Workplace();
  const setUp = "git config filter.up.clean 'tr A-Z a-z'; git config filter.up.smudge 'tr a-z A-Z'; " +
    "echo 'a.txt filter=up' > .git/info/attributes; rm a.txt; git checkout a.txt; touch -r a.txt .git/index";
  await world.run(["sh", "-c", setUp], { cwd: world.root });
  expectSilence(await world.agent("ada").bash("git reset -q --hard"));
  world.write("app/a.txt", "B\n");
  assert.deepEqual(await world.owners(), { "a.txt": "person" });
});
