import assert from "node:assert/strict";
import { findEmail } from "../../lib/tasks/email.ts";
import { parseId } from "../../lib/tasks/ids.ts";
import { World } from "../support/world.ts";
import { aitLock, session, Team } from "./team.ts";

Deno.test("every spelling of an id is one id, and unsafe names are none", () => {
  const spellings = {
    "42": "42",
    t42: "42",
    T042: "42",
    "0": "0",
    t042_03: "42_3",
    "100": "100",
    test: "test",
    Deploy: "deploy",
  };
  for (const [given, id] of Object.entries(spellings)) assert.equal(parseId(given), id);
  for (const bad of ["", "../x", "a b", "a\nb", "-x", "a|b", "x".repeat(101)]) {
    assert.throws(() => parseId(bad), /task id/);
  }
});

Deno.test("ids that ait lock kept as typed still lock their task", async () => {
  using team = new Team();
  team.plant({ "t042_lock.yaml": aitLock("042"), "tt7_lock.yaml": aitLock("t7"), "notes.txt": "kept" });
  const clone = team.clone("a");
  await team.expect(1, clone, "lock t42");
  assert.equal((await team.expect(0, clone, "check 007")).stdout, aitLock("t7"));
  await team.expect(0, clone, "unlock 42 --email other@example.invalid");
  assert.deepEqual(team.lockFiles(), ["tt7_lock.yaml"]);
  assert.equal(team.file("notes.txt"), "kept");
});

Deno.test("the email comes from the first source that has one, however it was saved", () => {
  const cases = [
    [{ "userconfig.yaml": "email: u@x.io\n", "emails.txt": "e@x.io\n" }, "u@x.io"],
    [{ "userconfig.yaml": '\ufeff# me\r\nwork:\r\n  email: n@x.io\r\nEmail : "u@x.io" # mine\r\n' }, "u@x.io"],
    [{ "userconfig.yaml": "email: 'o''n@x.io'" }, "o'n@x.io"],
    [{ "userconfig.yaml": "email: # none\n", "emails.txt": "\ufeff\r\n# team\r\n e@x.io \r\nf@x.io" }, "e@x.io"],
    [{ "userconfig.yaml": "email:\r\n  u@x.io\r\n", "emails.txt": "e@x.io\n" }, "u@x.io"],
    [{ "emails.txt": "First Last <e@x.io>\n" }, "e@x.io"],
    [{ "userconfig.yaml": "email: null\n", "emails.txt": "" }, "g@x.io"],
    [{ "emails.txt": "e@x.io, f@x.io" }, /emails.txt must give one email/],
    [{ "emails.txt": "e\0@\0" }, /save it as UTF-8/],
  ];
  using world = new World();
  for (const [index, [files, expected]] of cases.entries()) {
    for (const [name, text] of Object.entries(files)) world.write(`${index}/aitasks/metadata/${name}`, text);
    const root = world.path(`${index}`);
    const find = () => findEmail({ root, commonDir: `${root}/.git`, config: new Map([["user.email", "g@x.io"]]) });
    if (typeof expected === "string") assert.equal(find(), expected);
    else assert.throws(find, expected);
  }
});

Deno.test("locking leaves the checkout as it was and runs none of its hooks", async () => {
  using team = new Team();
  const clone = team.clone("a", "-c", "push.followTags=true", "-c", "commit.gpgSign=true", "-c", "fetch.prune=true");
  team.git(clone, "tag", "-am", "Private", "private");
  team.write("a/a.txt", "staged\n");
  team.git(clone, "add", "a.txt");
  team.write("a/.git/FETCH_HEAD", "mine\n");
  for (const name of ["pre-push", "reference-transaction"]) team.hook(`a/.git/hooks/${name}`, "exit 1");
  const state = () => [
    team.git(clone, "--no-optional-locks", "status", "--porcelain"),
    team.git(clone, "for-each-ref", "refs/heads", "refs/tags"),
    Deno.readFileSync(`${clone}/.git/index`),
    team.read("a/.git/FETCH_HEAD"),
  ];
  const before = state();
  for (const args of ["--init", "--init", "1", "--list", "--unlock 1"]) await team.expect(0, `${clone}/src`, args);
  assert.deepEqual(state(), before);
  assert.equal(team.git(team.origin, "tag"), "");
  assert.deepEqual(team.git(team.origin, "log", "--format=%s", "aitask-locks").split("\n"), [
    "ait: Unlock task t1",
    "ait: Lock task t1 for a@example.invalid",
    "ait: Initialize task lock branch",
  ]);
});

Deno.test("tokens keep rising through worktrees and shallow or single-branch clones", async () => {
  using team = new Team();
  const main = team.clone("a");
  team.write("a/aitasks/metadata/userconfig.yaml", "email: untracked@example.invalid\n");
  team.git(main, "worktree", "add", "-q", "../linked");
  const first = await team.expect(0, team.path("linked/src"), "1 --json");
  assert.equal(first.json.lock.email, "untracked@example.invalid");
  await team.expect(0, main, "--unlock 1");
  team.plant({ "t9_lock.yaml": aitLock(9) });

  const kinds = [["--depth=1", "--no-single-branch"], ["--depth=1"], ["--single-branch"], ["--mirror"]];
  for (const [index, flags] of kinds.entries()) {
    const clone = team.clone(`c${index}`, ...flags);
    assert.equal((await team.expect(0, clone, "1 --json")).json.token, index + 2);
    await team.expect(0, clone, "--unlock 1");
  }
  team.plant({ fencing_token: "oops" });
  assert.match((await team.expect(11, main, "1")).stderr, /fencing_token/);
});

Deno.test("with no remote, worktrees exclude each other and the output says where locks are", async () => {
  using team = new Team();
  const root = team.path("seed");
  team.git(root, "worktree", "add", "-q", "../linked");
  assert.match((await team.expect(0, root, "1", session("s1"))).stderr, /private to this repository/);
  await team.expect(14, team.path("linked"), "1", session("s2"));
  await team.expect(10, root, "--init");

  team.git(root, "remote", "add", "hub", team.origin);
  assert.match((await team.expect(10, root, "--check 1")).stderr, /--remote: hub/);
  assert.equal((await team.expect(0, root, "2 --remote hub --json")).json.remote, "hub");
  assert.deepEqual(team.lockFiles(), ["t2_lock.yaml"]);
});

Deno.test("--cleanup removes the locks of archived tasks and children, or says how many are left", async () => {
  using team = new Team();
  const ids = ["1", "1_2", "10", "2", "2_1", "2_10", "deploy"];
  team.plant(Object.fromEntries(ids.map((id) => [`t${id}_lock.yaml`, aitLock(id)])));
  const clone = team.clone("a");
  for (const name of ["t01_done.md", "t2/t2_1_done.md", "t10_notes.txt"]) team.write(`a/aitasks/archived/${name}`, "");
  team.hook("origin.git/hooks/pre-receive", "exit 1");
  assert.match((await team.expect(12, clone, "--cleanup")).stderr, /3 stale locks left in place/);

  Deno.removeSync(`${team.origin}/hooks/pre-receive`);
  const { stdout, stderr } = await team.expect(0, `${clone}/src`, "--cleanup");
  assert.equal(stdout + stderr, "");
  assert.deepEqual(team.lockFiles(), ["t10_lock.yaml", "t2_10_lock.yaml", "t2_lock.yaml", "tdeploy_lock.yaml"]);
});

Deno.test("--check never says free because of a bad setting or email", async () => {
  using team = new Team();
  team.plant({ "t1_lock.yaml": aitLock(1) });
  const clone = team.clone("a");
  const { stderr } = await team.expect(0, clone, "--check 1", { PROJECT_LOCK_TASK_TIMEOUT: "soon" });
  assert.match(stderr, /Ignored PROJECT_LOCK_TASK_TIMEOUT/);
  await team.expect(11, clone, "--check 1 --email a|b");
});

Deno.test("bad usage is exit 1 with the cause, and no repository is not free", async () => {
  using team = new Team();
  const cases = [
    [[], 1, /Name the task/],
    ["1 2", 1, /Unexpected argument "2"/],
    ["--check --unlock 1", 1, /Choose one/],
    ["--list --force", 1, /--force does not go with --list/],
    ["--check 1 --token x", 1, /--token must be/],
    ["--check 1", 10, /need a Git repository/],
  ];
  for (const [args, code, message] of cases) assert.match((await team.expect(code, team.home, args)).stderr, message);
  team.write(".gitconfig", "");
  assert.match((await team.expect(1, team.path("seed"), "1 --json")).json.error.message, /No email found/);
});

Deno.test("a mistaken action locks nothing, and a name that only looks like one can be locked", async () => {
  using team = new Team();
  const [ann, bo] = [team.clone("ann"), team.clone("bo")];
  const slips = { ls: "list", lsit: "list", "unlcok 42": "unlock", "release deploy": "unlock" };
  for (const [args, meant] of Object.entries(slips)) {
    assert.match((await team.expect(1, ann, args)).stderr, new RegExp(`Did you mean --${meant}\\?`));
  }
  for (const args of ["--lock ls", "lint", "release"]) await team.expect(0, ann, args);
  assert.deepEqual(team.lockFiles(), ["tlint_lock.yaml", "tls_lock.yaml", "trelease_lock.yaml"]);
  assert.match((await team.expect(1, bo, "--unlock lint")).stderr, /stays locked: it is not yours to unlock/);
});
