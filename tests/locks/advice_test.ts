import assert from "node:assert/strict";
import { livenessOf, psProcesses, windowsProcesses } from "../../lib/holds/liveness.ts";
import { closeSession } from "../../lib/holds/sessions.ts";
import { as, CLI, deadPid, expectCode, inMinutes, Project, TERMS } from "./support.ts";

const OVERDUE = "overdue: contact the owner; force-clear only after verifying it is abandoned";
const host = Deno.hostname();

Deno.test("advice follows the strategy and the time left, and liveness never changes it", async () => {
  using world = new Project();
  const { owner_process_start: start } = await world.lock([world.write("own/file", ""), "--owner-pid", `${Deno.pid}`]);
  const cases = [
    [{ expected_until: inMinutes(4) }, { recommendation: "wait, then check again", owner_process: "unknown" }],
    [{ expected_until: inMinutes(6) }, { recommendation: "use a separate worktree", overdue: false }],
    [{ expected_until: inMinutes(60), strategy: "wait" }, { recommendation: "wait for this worktree" }],
    [{ expected_until: inMinutes(1), strategy: "worktree" }, { recommendation: "use a separate worktree" }],
    [{ expected_until: "2020-01-01 01:00:00+01:00", strategy: "wait" }, { recommendation: OVERDUE, overdue: true }],
    [{ host, owner_pid: Deno.pid, owner_process_start: start }, { owner_process: "running" }],
    [{ host, owner_pid: Deno.pid }, { owner_process: "running-unverified" }],
    [{ host, owner_pid: Deno.pid, owner_process_start: `${start}0` }, { owner_process: "gone" }],
    [{ host, owner_pid: await deadPid(world) }, { owner_process: "gone", recommendation: "use a separate worktree" }],
    [{ host: "elsewhere", owner_pid: Deno.pid }, { owner_process: "unknown" }],
  ];
  cases.forEach(([fields], at) =>
    world.write(`state/locks/${at}.json`, JSON.stringify(world.plant(fields, world.path(`p${at}`))))
  );
  const listed = (await world.pl(["list", "--json"])).json.slice(1);
  cases.forEach(([, expected], at) => assert.partialDeepStrictEqual(listed[at], { locked: true, ...expected }));

  assert.equal((await world.status(["../p1", "--wait-threshold", "7m"])).recommendation, "wait, then check again");
  assert.match(expectCode(await world.pl(["check", "../p4"]), 3).stdout, /^LOCKED OVERDUE {2}\//);
  expectCode(await world.pl(["acquire", "../p8", ...TERMS]), 3);
});

const answer = (code, stdout, stderr = "") => () => ({ code, stdout, stderr });
const MAC = "ps-lstart:Mon_Jan_4_20:18:54_2027";
const WINDOWS = "windows-createtime:1339";

for (
  const [name, processes, start, expected] of [
    ["macOS with the same start", psProcesses(answer(0, "Mon Jan  4 20:18:54 2027")), MAC, "running"],
    ["macOS with a reused pid", psProcesses(answer(0, "Tue Jan  5 08:00:00 2027")), MAC, "gone"],
    ["macOS without the process", psProcesses(answer(1, "")), MAC, "gone"],
    ["macOS where ps is forbidden", psProcesses(answer(1, "", "Operation not permitted")), MAC, "unknown"],
    ["Windows with the same start", windowsProcesses(answer(0, "1339")), WINDOWS, "running"],
    ["Windows with a protected process", windowsProcesses(answer(0, "protected")), WINDOWS, "running-unverified"],
    ["Windows without the process", windowsProcesses(answer(0, "none")), WINDOWS, "gone"],
    ["Windows where PowerShell fails", windowsProcesses(answer(1, "", "blocked")), WINDOWS, "unknown"],
  ]
) {
  Deno.test(`liveness on ${name} is ${expected}`, () =>
    assert.equal(livenessOf({ host, pid: 7, start, seenAt: Date.now() }, processes), expected));
}

Deno.test("a force release names the lock, and is audited before it happens", async () => {
  using world = new Project();
  const { lock_id, owner } = await world.lock([], as("ada"));
  const force = (...args) => world.pl(["release", "--force", ...args]);
  expectCode(await force("--expect-lock-id", lock_id), 2, /reason/);
  expectCode(await force("--reason", "gone"), 3, /--expect-lock-id/);
  expectCode(await force("--reason", "gone", "--expect-lock-id", "an-earlier-one"), 3, /another lock id/);
  Deno.mkdirSync(`${world.state}/audit.jsonl`);
  expectCode(await force("--reason", "gone", "--expect-lock-id", lock_id), 1, /could not be audited/);
  assert.equal(world.record.lock_id, lock_id);

  Deno.removeSync(`${world.state}/audit.jsonl`);
  expectCode(await force("--reason", "gone", "--expect-lock-id", lock_id), 0);
  assert.equal(world.hasMarker, false);
  const [{ at, ...line }] = world.audit;
  const cleared = { cleared_lock_id: lock_id, owner, session: "ada" };
  assert.deepEqual(line, { action: "force-release", ...cleared, reason: "gone", root: world.root });
  assert.match(at, /^\d{4}-.*Z$/);
  assert.match(world.inStore((store) => store.get("SELECT text FROM notices WHERE session = 'ada'").text), /"gone"/);
});

Deno.test("a release by id from another session is audited", async () => {
  using world = new Project();
  const { lock_id } = await world.lock([], as("ada"));
  expectCode(await world.pl(["release", "--lock-id", lock_id], as("bo")), 0);
  assert.partialDeepStrictEqual(world.audit, [{ action: "release-by-id", cleared_lock_id: lock_id, session: "ada" }]);
});

Deno.test("check gives the evidence and a working command for a lock whose session has closed", async () => {
  using world = new Project();
  world.lease("ada");
  await world.lock([], as("ada"));
  assert.doesNotMatch((await world.pl(["check"])).stdout, /--force/);
  world.inStore((store) => closeSession(store, "ada", Date.now()));
  const { stdout } = expectCode(await world.pl(["check"]), 3);
  assert.match(stdout, /session: {2}ada \(claude, closed\)[^]*evidence: its session has ended/);
  const [, args] = /to clear: project-lock (.*)/.exec(stdout);
  expectCode(await world.run(["sh", "-c", `"$@" ${args}`, "sh", ...CLI]), 0);
  assert.equal(world.hasMarker, false);
});

Deno.test("a live lease holds against others like a lock, and its own session upgrades it", async () => {
  using world = new Project();
  world.lease("ada", { pid: Deno.pid });
  assert.partialDeepStrictEqual(await world.status(), { locked: true, kind: "lease", client: "claude" });
  assert.partialDeepStrictEqual((await world.pl(["list", "--json"])).json, [{ lock: { session: "ada" } }]);
  expectCode(await world.pl(["acquire", ...TERMS], as("bo")), 3);
  assert.equal((await world.pl(["release"], as("bo"))).stdout, "KEPT .\n");
  expectCode(await world.pl(["check"], as("ada")), 0);
  await world.lock([], as("ada"));
  assert.equal(world.leaseHolder, undefined);
});

Deno.test("a lease that lapsed, or whose process is gone, is no obstacle", async () => {
  using world = new Project();
  world.lease("crashed", { pid: await deadPid(world) });
  expectCode(await world.pl(["wait", "--timeout", "0.1s"]), 0);
  world.lease("silent", { at: Date.now() - 200_000 });
  await world.lock([], as("bo"));
  const actions = (await world.pl(["log", "--json"])).json.map(({ action }) => action);
  assert.deepEqual(actions, ["lease", "close", "lease", "takeover", "acquire"]);
});

Deno.test("whoever waits for a lock that was left behind hears so, but is given no force command", async () => {
  using world = new Project();
  await world.lock(["--owner-pid", String(await deadPid(world))]);
  for (const args of [["wait", "--timeout", "1s"], ["acquire", ...TERMS, "--wait", "1s"]]) {
    const { stdout } = expectCode(await world.pl(args), 3, /Waiting for a lock left behind/);
    assert.match(stdout, /evidence: its process \d+ is gone/);
    assert.doesNotMatch(stdout, /--force/);
  }
  assert.equal((await world.pl(["wait", "--timeout", "0.01s", "--json"])).json.error.code, "held");
});

Deno.test("a lease shows its branch, and release says why it stays", async () => {
  using world = new Project();
  world.lease("ada");
  assert.equal((await world.status()).lock.branch, "main");
  assert.equal(expectCode(await world.pl(["release"]), 0, /not yours to release/).stdout, "KEPT .\n");
});
