import assert from "node:assert/strict";
import { closeSession, hearFrom } from "../../lib/holds/sessions.ts";
import { openStore } from "../../lib/holds/store.ts";
import { aitLock, HOST, session, Team } from "./team.ts";

const LINUX = Deno.build.os === "linux";
const ME = "a@example.invalid";
const SINCE = "2099-02-24 14:30";
const START = LINUX && Deno.readTextFileSync("/proc/self/stat").split(") ").at(-1).split(" ")[19];
const LIVE = [Deno.pid, START, "proc"];
const ANCHORED = { AIT_AGENT_PID: String(Deno.pid) };

Deno.test({ name: "the lock file begins with the lines of ait lock, in local time", ignore: !LINUX }, async () => {
  using team = new Team();
  const args = ["t42", "--reason", "fix: it\nlocked_by: x"];
  await team.expect(0, team.clone("a"), args, { ...session("s1", Deno.pid), TZ: "Asia/Tokyo" });
  const text = team.file("t42_lock.yaml");
  const acquired = /^acquired_at: (.*)/m.exec(text)[1];
  assert.deepEqual(text.split("\n"), [
    "task_id: 42",
    `locked_by: ${ME}`,
    `locked_at: ${new Date(acquired).toLocaleString("sv", { timeZone: "Asia/Tokyo" }).slice(0, 16)}`,
    `hostname: ${HOST}`,
    `pid: ${Deno.pid}`,
    `pid_starttime: ${START}`,
    "pid_starttime_kind: proc",
    `pid_namespace: ${Deno.readLinkSync("/proc/self/ns/pid")}`,
    'session: "s1"',
    "fencing_token: 1",
    `acquired_at: ${acquired}`,
    'reason: "fix: it\\nlocked_by: x"',
  ]);
  assert.equal(team.git(team.origin, "log", "--format=%s", "aitask-locks"), `ait: Lock task t42 for ${ME}`);
});

Deno.test({ name: "a lock written by ait lock gets its exit codes and lines", ignore: !LINUX }, async (test) => {
  const prior = (anchor, host = HOST) => `PRIOR_LOCK:${anchor[0]}|${anchor[1]}|${host}|${SINCE}|${anchor[2]}`;
  const mine = (anchor, host) => aitLock(0, { email: ME, anchor, host });
  const unverifiable = (host) => `LOCK_UNVERIFIABLE_HOLDER:${ME}|${SINCE}|${host}|${Deno.pid}`;
  const [none, reused] = [["-", "-", "none"], [Deno.pid, "1", "proc"]];
  const cases = [
    ["another email", aitLock(0), 1, [`LOCK_HOLDER:other@example.invalid|${SINCE}|${HOST}`]],
    ["a live session", mine(LIVE), 13, [`LOCK_LIVE_HOLDER:${ME}|${SINCE}|${HOST}|${Deno.pid}`]],
    ["a pid without a start time", mine([Deno.pid, "-", "none"]), 14, [unverifiable(HOST)]],
    ["a session on another host", mine(LIVE, "far"), 14, [unverifiable("far")], ANCHORED],
    ["the caller's anchor", mine(LIVE), 0, [prior(LIVE)], ANCHORED],
    ["a reused pid", mine(reused), 0, [prior(reused)]],
    ["a reservation", mine(none), 0, [prior(none)]],
    ["a reservation elsewhere", mine(none, "far"), 0, [`LOCK_RECLAIM:far|${SINCE}|${HOST}`, prior(none, "far")]],
    ["a file from before anchors", mine().split("pid:")[0], 0, [prior(["-", "-", "proc"])]],
    ["quotes, capitals and CRLF", mine().replace(ME, '"A@Example.invalid"').replaceAll("\n", "\r\n"), 0, [prior(none)]],
    ["a damaged file", "<<<<<<<", 1, ["LOCK_HOLDER:unknown|unknown|unknown"]],
    ["an oversized file", mine() + "#".repeat(70_000), 1, ["LOCK_HOLDER:unknown|unknown|unknown"]],
    ["bars and escapes", aitLock(0, { email: "x|\x1b[2J" }), 1, [`LOCK_HOLDER:x\\u007c\\u001b[2J|${SINCE}|${HOST}`]],
  ];
  using team = new Team();
  team.plant(Object.fromEntries(cases.map(([, text], id) => [`t${id}_lock.yaml`, text])));
  const clone = team.clone("a");
  for (const [id, [name, , code, lines, env]] of cases.entries()) {
    await test.step(name, async () => {
      const { stdout, stderr } = await team.expect(code, clone, `${id}`, env);
      assert.deepEqual(stdout.match(/^[A-Z_]+:.*/gm), lines);
      assert.equal(stderr.includes("Took over"), code === 0 && !env);
    });
  }
});

Deno.test("a session keeps its lock and token; its sibling can neither take nor unlock it", async () => {
  using team = new Team();
  const clone = team.clone("a");
  await team.expect(0, clone, "1 --reason first", session("s1", Deno.pid));
  const refused = Deno.build.os === "darwin" ? 14 : 13;
  await team.expect(refused, clone, "1", session("s2", Deno.pid));
  await team.expect(refused, clone, "--unlock 1", session("s2"));
  const { json } = await team.expect(0, clone, "1 --json", session("s1"));
  assert.deepEqual([json.alreadyHeld, json.token, json.lock.reason], [true, 1, "first"]);

  await team.expect(1, team.clone("b"), "--unlock 1");
  assert.match((await team.expect(0, clone, "--unlock 1")).stderr, /Removed the lock of a@/);
  assert.equal((await team.expect(0, clone, "--unlock 1")).stdout, "");
  assert.deepEqual(team.lockFiles(), []);
});

Deno.test("a lock passes to the same email once its process has died", async () => {
  using team = new Team();
  const clone = team.clone("a");
  const agent = team.start([Deno.execPath(), "eval", "setInterval(() => {}, 1000)"]);
  await team.expect(0, clone, "1", session("s1", agent.child.pid)).finally(() => agent.child.kill("SIGKILL"));
  await agent.done;
  const { json, stderr } = await team.expect(0, clone, "1 --json", session("s2"));
  assert.deepEqual([json.alreadyHeld, json.token, json.previous.session], [false, 2, "s1"]);
  assert.match(stderr, /Took over the ended session's lock/);
});

Deno.test("a session keeps its lock when it resumes in a new process, and loses it once it ends", async () => {
  using team = new Team();
  const clone = team.clone("a");
  const first = team.start([Deno.execPath(), "eval", "setInterval(() => {}, 1000)"]);
  await team.expect(0, clone, "1", session("s1", first.child.pid)).finally(() => first.child.kill("SIGKILL"));
  await first.done;

  using store = openStore(team.state);
  hearFrom(store, { session: "s1" }, { client: "claude", pid: Deno.pid, late: false }, Date.now());
  assert.ok([13, 14].includes((await team.task(clone, "1", session("s2"))).code));
  closeSession(store, "s1", Date.now());
  assert.match((await team.expect(0, clone, "1", session("s2"))).stderr, /Took over the ended session's lock/);
});

Deno.test("CI jobs under one email exclude each other, and a token lets a later job unlock", async () => {
  using team = new Team();
  const clone = team.clone("bot");
  const github = (RUNNER_NAME) => ({ GITHUB_ACTIONS: "true", GITHUB_RUN_ID: "5", GITHUB_JOB: "ship", RUNNER_NAME });
  const gitlab = (CI_JOB_ID) => ({ GITLAB_CI: "true", CI_JOB_ID });
  for (const [index, job] of [github, gitlab].entries()) {
    await team.expect(0, clone, "deploy", job("1"));
    await team.expect(14, clone, "deploy", job("2"));
    await team.expect(0, clone, `--unlock deploy --token ${index + 1}`, job("2"));
  }
});

Deno.test("force needs a reason, is audited twice, and fences off the old token", async () => {
  using team = new Team();
  const [a, b] = [team.clone("a"), team.clone("b")];
  await team.expect(0, a, "deploy");
  await team.expect(0, a, "--check deploy --token 1");
  assert.match((await team.expect(1, b, "deploy --force")).stderr, /needs a --reason/);
  await team.expect(1, b, "deploy --force --reason stuck --token 9");
  assert.equal((await team.expect(0, b, "deploy --force --reason stuck --json")).json.token, 2);
  assert.match(
    team.git(team.origin, "log", "-1", "--format=%b", "aitask-locks"),
    /^Forced-by: b@example.invalid\nReason: "stuck"\nDisplaced: a@example.invalid /,
  );
  assert.match((await team.expect(1, a, "--check deploy --token 1")).stderr, /Token 1 does not hold .* b@/);
  await team.expect(0, a, "--unlock deploy --force --reason back");
  await team.expect(1, b, "--check deploy --token 2");

  const audit = team.read("state/audit.jsonl").trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(audit.map(({ action, task, owner, reason }) => [action, task, owner, reason]), [
    ["force-task-lock", "deploy", ME, "stuck"],
    ["force-task-unlock", "deploy", "b@example.invalid", "back"],
  ]);
});

Deno.test("a force that cannot be audited changes nothing", async () => {
  using team = new Team();
  team.plant({ "t1_lock.yaml": aitLock(1) });
  Deno.mkdirSync(team.path("state/audit.jsonl"), { recursive: true });
  assert.match((await team.expect(1, team.clone("a"), "--unlock 1 --force --reason x")).stderr, /audit/);
  assert.deepEqual(team.lockFiles(), ["t1_lock.yaml"]);
});
