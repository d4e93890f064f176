/** Work that a call moves, stages or stashes on its way to a discard, and calls that never ran. @module */

import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { Authorship } from "../../lib/holds/authorship.ts";
import { openStore } from "../../lib/holds/store.ts";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

async function expectSaved(world, text) {
  const entries = (await world.pl(["rescue", "list", "--json"])).json;
  const shown = await Promise.all(entries.map(({ id }) => world.pl(["rescue", "show", String(id)])));
  assert.ok(shown.some(({ stdout }) => stdout === text));
}

/** The person's file, what they did with it, and the agent's command. */
const losses = [
  ["a.txt", "add a.txt", "git reset && git checkout .", "ask"],
  ["new.txt", "add new.txt", "git reset && git clean -fd", "ask"],
  ["a.txt", "status", "git stash && git stash pop && git restore .", "ask"],
  ["a.txt", "status", "git rm --cached a.txt && git reset --hard", "ask"],
  ["a.txt", "stash", "git stash pop && git restore .", "ask"],
  ["src/c.txt", "status", "mv src old && rm -rf old", "ask"],
  ["a.txt", "status", "mv a.txt x && mv x y && git clean -f", "ask"],
  ["a.txt", "status", "git mv a.txt x && git commit -qm Move && git checkout HEAD -- x", "ask"],
  ["a.txt", "stash", "sed -i s/absent// b.txt && git stash && git stash drop", "pass"],
  ["a.txt", "stash", "git stash pop && echo mine > a.txt", "pass"],
  ["a.txt", "status", "mv a.txt x && rm x", "pass"],
  ["a.txt", "add a.txt", "git reset && mv a.txt x && rm x", "pass"],
  ["a.txt", "add a.txt", "echo mine > a.txt && git add a.txt", "pass"],
];
for (const [file, git, command, decision] of losses) {
  Deno.test(`\`${command}\` over the person's work gets "${decision}", and the work is saved`, async () => {
    using world = new Workplace();
    world.write(`app/${file}`, "the person's\n");
    world.git(world.root, ...git.split(" "));
    const ada = world.agent("ada");
    await ada.prompt();
    assert.equal(expectAnswer(await ada.bash(command, { approved: true }), decision).result.code, 0);
    await expectSaved(world, "the person's\n");
  });
}

for (const command of ["git commit -qam Work; git reset --hard", "git stash -q -- a.txt absent; git checkout ."]) {
  Deno.test(`The person's work is saved in case the first step of \`${command}\` fails`, async () => {
    using world = new Workplace();
    Deno.chmodSync(world.write("app/.git/hooks/pre-commit", "#!/bin/sh\nexit 1\n"), 0o755);
    world.write("app/a.txt", "the person's\n");
    await world.agent("ada").does(command);
    assert.equal(world.git(world.root, "status", "--porcelain") + world.git(world.root, "stash", "list"), "");
    await expectSaved(world, "the person's\n");
  });
}

/** What the person did with a new file before they changed it again, and the agent's command. */
const afterCommits = [
  ["status", "git commit -qm Work --allow-empty; git add -A; git checkout HEAD -- new.txt", "pass"],
  ["add new.txt", "git commit -qm Work; git checkout HEAD -- new.txt", "ask"],
  ["add new.txt", "git commit -qm Work; git checkout HEAD -- .", "ask"],
];
for (const [git, command, decision] of afterCommits) {
  Deno.test(`After \`git ${git}\`, \`${command}\` is judged by the HEAD that it makes`, async () => {
    using world = new Workplace();
    world.write("app/new.txt", "first\n");
    world.git(world.root, ...git.split(" "));
    world.write("app/new.txt", "second\n");
    expectAnswer(await world.agent("ada").bash(command, { approved: true }), decision);
    assert.equal(world.read("app/new.txt"), decision === "pass" ? "second\n" : "first\n");
  });
}

for (const end of ["drop", "clear"]) {
  Deno.test(`Work that a call commits first is no part of the stash that it then ${end}s`, async () => {
    using world = new Workplace();
    world.write("app/a.txt", "the person's\n");
    world.git(world.root, "add", "a.txt");
    const ada = world.agent("ada");
    await ada.does("echo mine > b.txt");
    expectSilence(await ada.does(`git commit -qm Work; git stash -q; git stash ${end}`));
    assert.equal(world.git(world.root, "show", "HEAD:a.txt").trim(), "the person's");
  });
}

for (const git of ["switch -qc topic", "commit -qm other --allow-empty --only"]) {
  Deno.test(`The person's staged work is saved though \`git ${git}\` has moved HEAD since`, async () => {
    using world = new Workplace();
    world.write("app/a.txt", "the person's\n");
    world.git(world.root, "add", "a.txt");
    const ada = world.agent("ada");
    await ada.prompt();
    world.git(world.root, ...git.split(" "));
    await ada.does("echo mine > a.txt && git add a.txt");
    await expectSaved(world, "the person's\n");
  });
}

Deno.test("The person's work is saved when it was staged in the same clock tick as the last commit", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  world.git(world.root, "add", "a.txt");
  const [id, tick] = [world.git(world.root, "rev-parse", ":a.txt").trim(), new Date(Date.now() + 2)];
  for (const file of ["logs/HEAD", `objects/${id.slice(0, 2)}/${id.slice(2)}`]) {
    Deno.utimeSync(world.path(`app/.git/${file}`), tick, tick);
  }
  await world.agent("ada").does("echo mine > a.txt && git add a.txt");
  await expectSaved(world, "the person's\n");
});

Deno.test("A deletion that an agent's `git revert -n` has staged stays its own", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("echo new > new.txt && git add new.txt && git commit -m New");
  await ada.does("git revert -n HEAD");
  await ada.stop();
  await ada.prompt();
  await ada.write("other.txt");
  expectSilence(await ada.does("git reset --hard"));
});

Deno.test("Committed work is nobody's, even when the person untracks its file", async () => {
  using world = new Workplace({ PROJECT_LOCK_CLAIM: "files" });
  await world.agent("ada").write("a.txt");
  world.git(world.root, "commit", "-qam", "Work");
  world.git(world.root, "rm", "-q", "--cached", "a.txt");
  assert.equal((await world.agent("bo").write("a.txt")).decision, "pass");
});

Deno.test("What an agent writes after stashing the person's work in the same call is its own", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  const ada = world.agent("ada");
  await ada.does("git stash && echo trial >> a.txt");
  expectSilence(await ada.does("git checkout ."));
});

Deno.test("A discard that the person turned down leaves their work theirs under later edits", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  const ada = world.agent("ada");
  expectAnswer(await ada.bash("git checkout ."), "ask");
  await ada.does("echo ada >> a.txt");
  await ada.stop();
  assert.deepEqual(await world.owners(), { "a.txt": "ada person" });
});

Deno.test("A call that never ran does not make the person's edits the agent's once the agent has gone on", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.before("Bash", { command: "make deploy" });
  world.sql("UPDATE calls SET started_at = started_at - 5000");
  await ada.write("a.txt");
  world.write("app/b.txt", "the person's\n");
  await ada.stop();
  assert.equal(await ada.judge("git checkout a.txt"), "pass");
  assert.equal(await ada.judge("git checkout b.txt"), "ask");
});

Deno.test("What one subagent's script wrote stays its work under another's script", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/generate", "#!/bin/sh\necho $1 >> a.txt\n"), 0o755);
  for (const name of ["left", "right"]) await world.agent("ada").subagent(name).does(`generate ${name}`);
  assert.deepEqual(await world.owners(), { "a.txt": "ada/left ada/right" });
});

Deno.test("An agent may undo its own squash merge, and its own untracking of a file", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/tidy", "#!/bin/sh\necho tidy >> a.txt\n"), 0o755);
  world.git(world.root, "switch", "-qc", "topic");
  world.write("app/a.txt", "committed by the person\n");
  world.git(world.root, "commit", "-qam", "Change");
  world.git(world.root, "switch", "-q", "main");
  const ada = world.agent("ada");
  for (const command of ["git merge --squash topic", "tidy", "git rm --cached b.txt", "git reset --hard"]) {
    expectSilence(await ada.does(command));
  }
});

Deno.test("The person's edit stays theirs when an agent stages it and a script changes it unseen", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/tidy", "#!/bin/sh\ngit add -A; echo tidy >> a.txt\n"), 0o755);
  const ada = world.agent("ada");
  await ada.write("b.txt");
  world.write("app/a.txt", "the person's\n");
  await ada.does("tidy");
  expectAnswer(await ada.bash("git reset --hard"), "ask", /"a\.txt"/);
});

/** The person has staged `a.txt` and `new.txt`, and changed `src/c.txt`. The agent has changed `b.txt`. */
const unstagings = [
  ["git checkout -b trial && git checkout -- a.txt b.txt", "pass"],
  ["git pull && git clean -fd", "pass"],
  ["git restore --staged b.txt && git checkout -- '*.txt' :!src", "pass"],
  ["git rm --cached b.txt && git clean -f", "pass"],
  ["git restore --staged a.txt && git checkout -- a.txt", "ask"],
  ["git reset HEAD~1 && git checkout -- a.txt", "ask"],
  ["git reset && git add a.txt && git reset && git checkout -- a.txt", "ask"],
  ["git reset $FILE && git clean -f", "ask"],
  ["git rm --cached src/c.txt && git clean -fd", "ask"],
  ["git pull --autostash && git checkout -- a.txt", "ask"],
];
Deno.test("A discard is judged by what the steps before it have really unstaged", async () => {
  using world = new Workplace();
  for (const file of ["a.txt", "new.txt", "src/c.txt"]) world.write(`app/${file}`, "the person's\n");
  world.git(world.root, "add", "a.txt", "new.txt");
  const ada = world.agent("ada"), answers = [];
  await ada.write("b.txt");
  for (const [command] of unstagings) answers.push([command, await ada.judge(command)]);
  assert.deepEqual(answers, unstagings);
});

Deno.test("An agent may abort its own rebase, until the person edits a file while it is stopped", async () => {
  using world = new Workplace();
  for (const start of [["-c", "topic"], ["main"]]) {
    world.git(world.root, "switch", "-q", ...start);
    world.write("app/a.txt", `${start}\n`);
    world.git(world.root, "commit", "-qam", "Change");
  }
  const ada = world.agent("ada");
  await ada.does("git rebase topic || true");
  assert.deepEqual(await world.owners(), { "a.txt": "ada" });
  assert.equal(await ada.judge("git rebase --abort"), "pass");
  world.write("app/b.txt", "the person's\n");
  assert.equal(await ada.judge("git rebase --abort"), "ask");
});

Deno.test("An agent may drop the entry that its own conflicting autostash left", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("git switch -c topic && echo topic > a.txt && git commit -am Change && git switch main");
  await ada.write("a.txt");
  await ada.bash("git merge --autostash topic");
  expectSilence(await ada.does("git stash drop"));
});

Deno.test("An agent's staged deletion stays its own after Git has rewritten the index", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("git rm b.txt");
  world.git(world.root, "update-index", "--force-write-index");
  expectSilence(await ada.does("git reset --hard"));
});

Deno.test("A finished call claims no file after the clock is set back", async () => {
  using world = new Workplace({ PROJECT_LOCK_CLAIM: "files" });
  await world.agent("ada").does("echo ada > a.txt && git commit -am Change");
  world.sql("UPDATE calls SET ended_at = ended_at + 3600000");
  expectSilence(await world.agent("bo").write("a.txt"));
});

Deno.test("An agent that edits, stages and edits again in one call may revert its edit", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("echo 1 >> a.txt && git add a.txt && echo 2 >> a.txt");
  expectSilence(await ada.does("git restore a.txt"));
});

Deno.test("An earlier move does not take the person's edit after the clock is set back", async () => {
  using world = new Workplace();
  await world.agent("ada").does("git mv a.txt z.txt && git commit -m Move");
  world.sql("UPDATE calls SET started_at = started_at + 3600000, ended_at = ended_at + 3600000");
  world.sql("UPDATE scopes SET started_at = started_at + 3600000 WHERE started_at > 0");
  world.write("app/z.txt", "the person's\n");
  assert.deepEqual(await world.owners(), { "z.txt": "person" });
});

Deno.test("A session's staged file stays claimed against a subagent whose parent wrote on top", async () => {
  using world = new Workplace({ PROJECT_LOCK_CLAIM: "files" });
  Deno.chmodSync(world.write("bin/tidy", "#!/bin/sh\necho tidy >> a.txt\n"), 0o755);
  await world.agent("bo").does("echo bo >> a.txt && git add a.txt");
  await world.agent("ada").does("tidy");
  expectAnswer(await world.agent("ada").subagent("left").write("a.txt"), "deny", /"bo"/);
});

Deno.test("A directory that an agent moves is its own, though the clock has been set back since its files were made", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.does("mv src old");
  const [path, ahead] = [`${world.root}/old/c.txt`, Date.now() + 3_600_000];
  using store = openStore(world.state);
  assert.deepEqual(new Authorship(store, checkoutAt(world.root)).of(path, ahead, false), [
    { session: "ada", agent: undefined },
  ]);
});
