import assert from "node:assert/strict";
import { entry } from "../support/world.ts";
import { aitLock, session, Team } from "./team.ts";

const range = (length) => Array.from({ length }, (_, index) => index + 1);

Deno.test("16 clones racing for one id have exactly one winner, even to create the branch", async () => {
  using team = new Team();
  const clones = range(16).map((n) => team.clone(`c${n}`));
  await using daemon = team.serve(...clones);
  // No push is served until all 16 have seen the task free.
  const allPushing = Promise.withResolvers();
  daemon.before = (service) => {
    if (daemon.connections.filter((kind) => kind === "push").length === 16) allPushing.resolve();
    return service === "push" && allPushing.promise;
  };
  const results = await Promise.all(clones.map((clone) => team.task(clone, "42")));

  assert.deepEqual(results.map(({ code }) => code).sort(), [0, ...Array(15).fill(1)]);
  const winner = `c${results.findIndex(({ code }) => code === 0) + 1}@example.invalid`;
  assert.ok(team.file("t42_lock.yaml").includes(`locked_by: ${winner}\n`));
  for (const { code, stdout } of results) assert.ok(code === 0 || stdout.startsWith(`LOCK_HOLDER:${winner}|`));
  assert.equal(team.git(team.origin, "rev-list", "--count", "aitask-locks"), "1");
});

Deno.test("12 clones take 12 ids at once at 300 ms a connection, and each gets its own token", async () => {
  using team = new Team();
  team.plant({});
  const clones = range(12).map((n) => team.clone(`c${n}`));
  await using daemon = team.serve(...clones);
  daemon.latency = 300;
  const results = await Promise.all(clones.map((clone, index) => team.expect(0, clone, `${index + 1} --json`)));

  assert.deepEqual(results.map(({ json }) => json.token).sort((a, b) => a - b), range(12));
  assert.equal(team.lockFiles().length, 12);
});

Deno.test("sessions that share an email and a clone have one winner", async () => {
  using team = new Team();
  const clone = team.clone("a");
  const results = await Promise.all(range(4).map((n) => team.task(clone, "42", session(`s${n}`))));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 14, 14, 14]);
});

Deno.test("an uncontended lock or unlock is one connection; a stale tip is never trusted", async () => {
  using team = new Team();
  team.plant({});
  const clone = team.clone("a");
  await using daemon = team.serve(clone);
  for (const args of ["1", "2", "--unlock 1"]) await team.expect(0, clone, args);
  assert.deepEqual(daemon.connections.splice(0), ["push", "push", "push"]);

  team.plant({ "t3_lock.yaml": aitLock(3) });
  await team.expect(1, clone, "3");
  assert.deepEqual(daemon.connections, ["push", "fetch"]);

  team.git(team.origin, "update-ref", "refs/heads/aitask-locks", "aitask-locks~");
  await team.expect(0, clone, "3");
});

Deno.test("a deleted branch does not come back with its old locks", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await team.expect(0, clone, "1");
  team.git(team.origin, "branch", "-D", "aitask-locks");
  await team.expect(1, clone, "--check 1");
  await team.expect(0, clone, "2");
  assert.deepEqual(team.lockFiles(), ["t2_lock.yaml"]);
});

Deno.test("a push whose answer was lost is recognised as won, though others pushed after it", async () => {
  using team = new Team();
  team.plant({});
  const clone = team.clone("a");
  await using daemon = team.serve(clone);
  daemon.answersToLose = 1;
  daemon.before = (service) => service === "fetch" && team.plant({ "t7_lock.yaml": aitLock(7) });
  const { json } = await team.expect(0, clone, "42 --json");

  assert.equal(daemon.answersToLose, 0);
  assert.deepEqual(daemon.connections, ["push", "fetch"]);
  assert.deepEqual([json.token, json.previous], [1, null]);
  assert.deepEqual(team.lockFiles(), ["t42_lock.yaml", "t7_lock.yaml"]);
});

Deno.test("--list of 1,000 locks takes one fetch and as many Git processes as one lock does", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await using daemon = team.serve(clone);
  const processesToList = async (count) => {
    const trace = team.path(`trace-${count}`);
    const { stdout } = await team.expect(0, clone, "--list", { GIT_TRACE: trace });
    assert.equal(stdout.match(/^t\d+: locked by other@example.invalid on \S+ since 2099-02-24 14:30$/gm).length, count);
    assert.deepEqual(daemon.connections.splice(0), ["fetch"]);
    return team.read(trace).match(/trace: built-in: git /g).length;
  };
  team.plant({ "t1_lock.yaml": aitLock(1) });
  const forOne = await processesToList(1);
  team.plant(Object.fromEntries(range(1000).map((n) => [`t${n}_lock.yaml`, aitLock(n)])));
  assert.equal(await processesToList(1000), forOne);
});

Deno.test("a partial clone gets all the missing lock files in one more connection", async () => {
  using team = new Team();
  team.plant(Object.fromEntries(range(20).map((n) => [`t${n}_lock.yaml`, aitLock(n)])));
  const clone = team.clone("a", "--filter=blob:none");
  await using daemon = team.serve(clone);
  assert.equal((await team.expect(0, clone, "--list --json")).json.length, 20);
  assert.deepEqual(daemon.connections, ["fetch", "fetch"]);
});

Deno.test("an unreachable remote is exit 11 for every action, never free", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await team.expect(0, clone, "1");
  Deno.renameSync(team.origin, `${team.origin}.gone`);
  for (const args of ["2", "--unlock 1", "--unlock 2", "--check 2", "--list", "--init", "--cleanup"]) {
    const { stdout, stderr } = await team.expect(11, clone, args);
    assert.equal(stdout, "");
    assert.match(stderr, /^project-lock: Cannot read aitask-locks from "origin": .*\n$/);
  }
});

Deno.test("a connection that never answers ends at the timeout, or at a signal", async () => {
  using team = new Team();
  const clone = team.clone("a");
  // Disposal waits for each connection to close, so a Git process left behind would hang the test.
  await using daemon = team.serve(clone);
  daemon.silent = true;
  const { stderr } = await team.expect(11, clone, "--check 1", { PROJECT_LOCK_TASK_TIMEOUT: "1s" });
  assert.match(stderr, /no answer within 1s/);

  if (Deno.build.os === "windows") return;
  const { child, done } = team.start([...entry("cli.ts"), "task", "1"], { cwd: clone });
  daemon.before = () => child.kill("SIGINT");
  assert.equal((await done).code, 130);
});

Deno.test("a remote that asks for a password is an error, not a prompt", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("", { status: 401, headers: { "WWW-Authenticate": "Basic" } }),
  );
  team.git(clone, "remote", "set-url", "origin", `http://127.0.0.1:${server.addr.port}/origin.git`);
  assert.match((await team.expect(11, clone, "1")).stderr, /terminal prompts disabled/);
});

Deno.test("a refused push is reported in the remote's words, and is not retried as a race", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await using daemon = team.serve(clone);
  team.hook("origin.git/hooks/pre-receive", "echo 'branch is protected'; exit 1");
  const { stderr } = await team.expect(12, clone, "1");
  assert.match(stderr, /"origin" refused .*pre-receive hook declined.*branch is protected/);
  assert.equal(daemon.connections.filter((service) => service === "push").length, 1);
  await team.expect(1, clone, "--init");
});

Deno.test("a remote that may be read but not written is a refusal too", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await using _daemon = team.serve(clone);
  team.git(team.origin, "config", "daemon.receivepack", "false");
  assert.match((await team.expect(12, clone, "1")).stderr, /refused .*access denied/);
});

Deno.test("force never displaces a holder that arrived during a retry", async () => {
  using team = new Team();
  team.plant({ "t1_lock.yaml": aitLock(1) });
  const clone = team.clone("a");
  await using daemon = team.serve(clone);
  for (const [action, email] of [["--lock", "second@example.invalid"], ["--unlock", "third@example.invalid"]]) {
    daemon.before = (service) => service === "push" && team.plant({ "t1_lock.yaml": aitLock(1, { email }) });
    const { stdout } = await team.expect(1, clone, `${action} 1 --force --reason gone`);
    assert.ok(stdout.startsWith(`LOCK_HOLDER:${email}|`));
    assert.equal(`${team.file("t1_lock.yaml")}\n`, aitLock(1, { email }));
  }
});

Deno.test("--wait takes the task once it is unlocked, or gives up with the refusal", async () => {
  using team = new Team();
  const [a, b] = [team.clone("a"), team.clone("b")];
  await team.expect(0, a, "deploy");
  await team.expect(1, b, "deploy --wait 0.2s");
  await using daemon = team.serve(b);
  daemon.before = () => daemon.connections.length === 2 && team.task(a, "--unlock deploy");
  const { stdout, stderr } = await team.expect(0, b, "deploy --wait 1m");
  assert.match(stderr, /^project-lock: Waiting for task deploy, locked by a@example.invalid .*\n$/);
  assert.equal(stdout, "Locked task deploy\ntoken: 2\n");
});
