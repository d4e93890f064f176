import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { as, expectCode, Project, TERMS } from "./support.ts";

Deno.test("a lock is taken, seen, renewed and released in the protocol's files and words", async () => {
  using world = new Project();
  const { root } = world;
  const taken = expectCode(await world.pl(["acquire", "src/c.txt", "--reason", "café", "--duration", "1h30m"]), 0);
  const { lock_id: id, created_at, expected_until, ...record } = world.record;
  assert.ok(taken.stdout.startsWith(`LOCKED ${root}\nlock id: ${id}\n`));
  assert.equal(Date.parse(expected_until) - Date.parse(created_at), 90 * 60_000);
  assert.partialDeepStrictEqual(record, { version: 1, root, branch: "main", session: null, owner_pid: null });

  const text = world.read("app/.agent-lock/owner.json");
  assert.match(text, /^\{\n {2}"branch": "main",\n[^]*"caf\\u00e9"[^]*"version": 1\n\}\n$/);
  assert.equal(Deno.statSync(`${world.marker}/owner.json`).mode & 0o777, 0o600);
  assert.equal(world.read(`state/locks/${createHash("sha256").update(root).digest("hex")}.json`), text);
  assert.equal(world.git(root, "status", "--porcelain"), "");

  const status = `LOCKED  ${root}
  owner:    tester@${Deno.hostname()}
  reason:   café
  branch:   main
  expected: ${expected_until}
  lock id:  ${id}
  owner pid: - (unknown)
  advice:   use a separate worktree
`;
  assert.equal(expectCode(await world.pl(["check"]), 3).stdout, status);
  assert.equal(expectCode(await world.pl(["list"]), 0).stdout, `${status}\n`);
  assert.equal(expectCode(await world.pl(["acquire", ...TERMS]), 3, /is held by/).stdout, status);
  assert.equal(expectCode(await world.pl(["wait", "--timeout", "0.1s", "--interval", "1"]), 3).stdout, status);

  const renewed = expectCode(await world.pl(["renew", "--lock-id", id, "--duration", "2M"]), 0);
  assert.equal(renewed.stdout, `RENEWED ${root} until ${world.record.expected_until}\n`);
  assert.equal(Date.parse(world.record.expected_until) - Date.parse(world.record.updated_at), 120_000);

  assert.equal(expectCode(await world.pl(["release", "src", "--lock-id", id]), 0).stdout, "RELEASED src\n");
  assert.equal(expectCode(await world.pl(["release", "--lock-id", id]), 0).stdout, "FREE .\n");
  assert.equal(expectCode(await world.pl(["check"]), 0).stdout, `FREE  ${root}\n`);
  assert.equal(expectCode(await world.pl(["wait"]), 0).stdout, `FREE ${root}\n`);
  assert.equal((await world.pl(["list"])).stdout, "No project locks.\n");
  assert.deepEqual([...Deno.readDirSync(`${world.state}/locks`)], []);
});

Deno.test("a session keeps its lock and id when it acquires again, and needs no id afterwards", async () => {
  using world = new Project();
  const first = await world.lock(["--strategy", "wait"], as("ada"));
  const again = await world.lock(["--reason", "now testing"], as("ada"));
  assert.partialDeepStrictEqual(again, { lock_id: first.lock_id, reason: "now testing", strategy: "wait" });
  assert.deepEqual(world.record, again);
  assert.equal(world.read("app/.git/info/exclude").match(/^\/\.agent-lock\/$/gm).length, 1);

  assert.match(expectCode(await world.pl(["check"], as("ada")), 3).stdout, /is yours/);
  expectCode(await world.pl(["wait"], as("ada")), 0);
  const refused = expectCode(await world.pl(["acquire", ...TERMS, "--json"], as("bo")), 3).json;
  assert.partialDeepStrictEqual(refused, { locked: true, mine: false, lock: again, error: { code: "held" } });
  expectCode(await world.pl(["release"], as("bo")), 3, /not by this session/);
  expectCode(await world.pl(["renew", "--duration", "1m", "--lock-id", "guess"], as("ada")), 3, /another lock id/);

  expectCode(await world.pl(["renew", "--duration", "1m"], as("ada")), 0);
  expectCode(await world.pl(["release"], as("ada")), 0);
  assert.equal(world.hasMarker, false);
  assert.deepEqual(world.audit, []);
  expectCode(await world.pl(["renew", "--duration", "1m"], as("ada")), 3, /no lock to renew/);
});

Deno.test("the session, pid and name come from the client's environment, and flags win", async () => {
  using world = new Project();
  const claude = { CLAUDE_CODE_SESSION_ID: "c", CLAUDE_PID: `${Deno.pid}` };
  const cases = [
    [claude, [], { session: "c", owner_pid: Deno.pid }],
    [{ ...claude, CODEX_THREAD_ID: "x" }, [], { session: "x", owner_pid: null }],
    [{ PI_SESSION_ID: "p", AGENT_NAME: "pi" }, [], { session: "p", owner: `pi@${Deno.hostname()}` }],
    [claude, ["--session", "s", "--owner-pid", "1", "--owner", "me"], { session: "s", owner_pid: 1, owner: "me" }],
  ];
  for (const [at, [env, flags, expected]] of cases.entries()) {
    assert.partialDeepStrictEqual(await world.lock([world.write(`plain${at}/file`, ""), ...flags], { env }), expected);
  }
});

Deno.test("another tool's keys survive a renewal, and its stray files do not wedge a release", async () => {
  using world = new Project();
  const { lock_id } = world.plant({ ticket: { id: 7 } });
  world.write("app/.agent-lock/.DS_Store", "");
  world.write("app/.agent-lock/deep/er", "");
  expectCode(await world.pl(["renew", "--lock-id", lock_id, "--duration", "1h"]), 0);
  assert.deepEqual(world.record.ticket, { id: 7 });
  expectCode(await world.pl(["release", "--lock-id", lock_id]), 0);
  assert.equal(world.hasMarker, false);
});

Deno.test("a lock stands after git clean -fdx, and the next look puts its marker back", async () => {
  using world = new Project();
  const record = await world.lock([], as("ada"));
  world.git(world.root, "clean", "-fdx");
  assert.equal(world.hasMarker, false);
  expectCode(await world.pl(["acquire", ...TERMS], as("bo")), 3);
  expectCode(await world.pl(["check"]), 3);
  assert.deepEqual(world.record, record);

  world.git(world.root, "clean", "-fdx");
  assert.match((await world.pl(["release"], as("ada"))).stdout, /^RELEASED/);
  expectCode(await world.pl(["check"]), 0);
});

Deno.test("a moved checkout takes its lock along, and a new one in its place is free", async () => {
  using world = new Project();
  await world.lock([], as("ada"));
  Deno.renameSync(world.root, world.path("moved"));
  world.repository();
  expectCode(await world.pl(["check"]), 0);
  expectCode(await world.pl(["check", "../moved"]), 3);
  assert.deepEqual((await world.pl(["list", "--json"])).json.map(({ root }) => root), [world.path("moved")]);
  const renewed = await world.pl(["renew", "../moved", "--duration", "1m", "--json"], as("ada"));
  assert.equal(renewed.json.root, world.path("moved"));

  Deno.removeSync(world.path("moved"), { recursive: true });
  assert.deepEqual((await world.pl(["list", "--json"])).json, []);
  assert.deepEqual([...Deno.readDirSync(`${world.state}/locks`)], []);
});

Deno.test("the nearest worktree has jurisdiction, and locks above and below it are reported", async () => {
  using world = new Project();
  const inner = world.path("app/inner");
  world.git(world.root, "worktree", "add", "-q", "--detach", inner);
  Deno.symlinkSync(`${inner}/src`, world.path("link"));
  const outer = await world.lock(["--owner", "outer"]);
  const seen = expectCode(await world.pl(["check", inner]), 0);
  assert.equal(seen.stdout, `FREE  ${inner}\n  related: ancestor ${world.root} held by outer\n`);

  const nested = await world.lock([world.path("link")]);
  assert.partialDeepStrictEqual(nested, { root: inner, branch: null });
  assert.equal(world.git(inner, "status", "--porcelain"), "");
  const related = [
    { ancestors: [], descendants: [{ root: inner, lock: nested }] },
    { ancestors: [{ root: world.root, lock: outer }], descendants: [] },
  ];
  assert.deepEqual((await world.status()).related, related[0]);
  assert.deepEqual((await world.pl(["list", "--json"])).json.map((status) => status.related), related);
});

Deno.test("outside Git the directory itself is locked", async () => {
  using world = new Project();
  const record = await world.lock([world.write("notes/todo.txt", "")]);
  assert.partialDeepStrictEqual(record, { root: world.path("notes"), branch: null });
  assert.deepEqual([...Deno.readDirSync(record.root)].map(({ name }) => name).sort(), [".agent-lock", "todo.txt"]);
});

Deno.test("check --commit refuses only a commit under someone else's hold", async () => {
  using world = new Project();
  const commit = (options) => world.pl(["check", "--commit"], options);
  assert.partialDeepStrictEqual(await commit(), { code: 0, stdout: "", stderr: "" });
  const { lock_id } = await world.lock();
  assert.partialDeepStrictEqual(await commit(), { code: 0, stdout: "", stderr: "" });
  expectCode(await commit(as("bo")), 3, /migrating[^]*--no-verify/);
  expectCode(await commit({ env: { USER: "colleague" } }), 3);
  expectCode(await commit({ env: { USER: "colleague", PROJECT_LOCK_ENFORCE: "warn" } }), 0, /migrating/);

  await world.pl(["release", "--lock-id", lock_id]);
  world.lease("ada");
  expectCode(await commit(as("ada")), 0);
  expectCode(await commit(), 3);
});
