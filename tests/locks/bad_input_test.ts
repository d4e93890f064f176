import assert from "node:assert/strict";
import { as, expectCode, Project, TERMS } from "./support.ts";

Deno.test("bad input gets exit 2 and one line that names the cause", async (test) => {
  using world = new Project();
  Deno.symlinkSync("loop", world.path("app/loop"));
  const cases = [
    [["acquire", "nowhere", ...TERMS], /"nowhere": it does not exist/],
    [["check", "nowhere"], /does not exist/],
    [["check", ""], /path is empty/],
    [["check", "loop"], /"loop"/],
    [["acquire", "--duration", "1m"], /--reason is required/],
    [["acquire", "--reason", "--duration", "1m"], /--reason needs a value/],
    [["acquire", ...TERMS, "--reason", " \t"], /reason must not be empty/],
    [["acquire", ...TERMS, "--reason", "x".repeat(5000)], /over 4000/],
    [["acquire", ...TERMS, "--duration", "0s"], /above zero/],
    [["acquire", ...TERMS, "--duration", "99999999999d"], /at most 365d/],
    [["acquire", ...TERMS, "--duration", "-5m"], /look like 30s/],
    [["acquire", ...TERMS, "--wait=soon"], /time to wait/],
    [["acquire", ...TERMS, "--owner-pid", "me"], /whole number/],
    [["acquire", ...TERMS, "--strategy", "never"], /one of auto, wait, worktree/],
    [["wait", "--interval", "0"], /interval/],
    [["log", "--limit", "-1"], /--limit must be a whole number/],
    [["acquire", ...TERMS, "--wait", "30"], /time to wait must look like 30s/],
    [["changes", "nowhere"], /does not exist/],
    [["release", "--expect-lock-id", "x"], /needs --force/],
    [["run", "--email", "a@b", "--", "true"], /--email needs --task/],
    [["rescue", "list", "--to", "x"], /--to does not go with list/],
    [["rescue", "list", "a.txt", "b.txt"], /Name one file/],
    [["explain", "git", "checkout", "."], /in quotes/],
    [["--json", "check"], /command comes first/],
  ];
  for (const [args, message] of cases) {
    await test.step(args.join(" ").slice(0, 80), async () => {
      assert.match(expectCode(await world.pl(args), 2, message).stderr, /^project-lock: .*\n$/);
    });
  }
  assert.equal(world.hasMarker, false);
  assert.equal((await world.pl(["check", "nowhere", "--json"])).json.error.code, "usage");
});

Deno.test("a marker without a valid record is held, foreign to all, and cleared only by force", async (test) => {
  using world = new Project();
  const cases = {
    "an empty marker": () => Deno.mkdirSync(world.marker),
    "a file in the marker's place": () => world.write(world.marker, ""),
    "a record of another version": () => world.plant({ version: 2, session: "ada" }),
    "our own record, cut short": async () => {
      await world.lock([], as("ada"));
      Deno.truncateSync(`${world.marker}/owner.json`, 40);
    },
  };
  for (const [name, damage] of Object.entries(cases)) {
    await test.step(name, async () => {
      await damage();
      const refused = expectCode(await world.pl(["acquire", ...TERMS, "--json"], as("ada")), 3).json;
      const lock = { lock_id: "unknown", owner: "unknown", expected_until: "unknown", reason: "metadata unavailable" };
      assert.partialDeepStrictEqual(refused, { locked: true, overdue: false, lock });
      expectCode(await world.pl(["release"], as("ada")), 3, /damaged/);
      expectCode(await world.pl(["release", "--force", "--reason", "damaged"]), 0);
      assert.equal(world.hasMarker, false);
      assert.partialDeepStrictEqual(world.audit.at(-1), { cleared_lock_id: null, owner: null, session: null });
    });
  }
});

Deno.test("corrupt databases are set aside, and no lock is lost", async () => {
  using world = new Project();
  const record = await world.lock([], as("ada"));
  for (const name of ["store", "coordination"]) world.write(`state/${name}.sqlite3`, "not a database ".repeat(500));
  expectCode(await world.pl(["acquire", ...TERMS], as("bo")), 3, /was corrupt/);
  assert.equal([...Deno.readDirSync(world.state)].filter(({ name }) => /corrupt-[\d-]+$/.test(name)).length, 2);
  assert.partialDeepStrictEqual((await world.pl(["list", "--json"])).json, [{ lock: record }]);
  expectCode(await world.pl(["release"], as("ada")), 0);
});

Deno.test("markers are honoured without a usable state directory", async () => {
  using world = new Project();
  const env = { PROJECT_LOCK_STATE_DIR: `${world.write("a-file", "")}/state` };
  const { lock_id } = await world.lock([], { env });
  expectCode(await world.pl(["acquire", ...TERMS], { env }), 3);
  const force = ["release", "--force", "--reason", "gone", "--expect-lock-id", lock_id];
  expectCode(await world.pl(force, { env }), 1, /could not be audited.*cannot be written/);
  expectCode(await world.pl(["release", "--lock-id", lock_id], { env }), 0);
  assert.equal(world.hasMarker, false);
});

Deno.test("a store from a newer release is an error, never a free checkout", async () => {
  using world = new Project();
  world.inStore((store) => store.exec("PRAGMA user_version = 99"));
  assert.equal(expectCode(await world.pl(["check"]), 1, /newer project-lock/).stdout, "");
});

Deno.test("an invalid setting is reported on stderr", async () => {
  using world = new Project();
  expectCode(await world.pl(["check"], { env: { PROJECT_LOCK_LEASE_TTL: "soon" } }), 0, /Ignored leaseTtl/);
});

Deno.test("other people's text cannot forge a line or move the cursor", async () => {
  using world = new Project();
  const hostile = "x\nFREE  /forged\r\x1b[2J\x9b\u202e";
  const root = world.repository(`odd name ${hostile.replace("/", "")}`);
  const record = await world.lock([root, "--reason", hostile, "--owner", hostile, "--session", hostile]);
  assert.equal(record.reason, hostile);
  const commands = [["check", root], ["list"], ["acquire", root, ...TERMS, "--wait=0.1s"], ["release", root], [
    "log",
    "--all",
  ]];
  for (const args of commands) {
    const { stdout, stderr } = await world.pl(args);
    assert.match(stdout + stderr, /x\\nFREE/);
    // deno-lint-ignore no-control-regex
    assert.doesNotMatch(stdout + stderr, /^FREE|[\r\x1b\x9b\u202e]/m);
  }
});
