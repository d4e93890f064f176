import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { as, CLI, eventually, expectCode, Project, TERMS } from "../locks/support.ts";

/** A shell script in which `pl` is project-lock. */
const script = (text) => ["--", "sh", "-c", `pl() { ${CLI.map((word) => `'${word}'`).join(" ")} "$@"; }; ${text}`];
const UNTIL_TOLD = "touch ../ready; until [ -e ../stop ]; do sleep 0.02; done";
const ready = (world) => eventually(() => existsSync(world.path("ready")));

Deno.test("run holds the lock for a command, lends it the streams and returns its status", async () => {
  using world = new Project();
  const inner = 'cat; echo "$PROJECT_LOCK_ID" >&2; pl check --json >../seen; exit 7';
  const { child, done } = world.spawn(["run", "--reason", "testing", ...script(inner)], { stdin: "input" });
  const { stdout, stderr } = expectCode(await done, 7);
  assert.equal(stdout, "input");
  const lock = { lock_id: stderr.trim(), owner_pid: child.pid, reason: "testing" };
  assert.partialDeepStrictEqual(JSON.parse(world.read("seen")), { mine: true, owner_process: "running", lock });
  assert.equal(world.hasMarker, false);
});

Deno.test("run reports a command that cannot start as a shell would, and lets go", async () => {
  using world = new Project();
  expectCode(await world.pl(["run", "--", "no-such-program"]), 127, /no such command/);
  expectCode(await world.pl(["run", "--", "./a.txt"]), 126, /Cannot run/);
  expectCode(await world.pl(["run", "npm", "test"]), 2, /goes after --/);
  assert.equal(world.hasMarker, false);
});

Deno.test("run starts nothing in a held checkout, unless told to wait", async () => {
  using world = new Project();
  await world.lock([], as("ada"));
  assert.equal(expectCode(await world.pl(["run", "--", "echo", "ran"]), 3, /migrating/).stdout, "");
  const [stopped, patient] = [1, 2].map(() => world.spawn(["run", "--wait", "--", "echo", "--help"]));
  await world.queued(2);
  stopped.child.kill("SIGTERM");
  assert.equal(expectCode(await stopped.done, 143).stdout, "");
  await world.pl(["release"], as("ada"));
  assert.match(expectCode(await patient.done, 0).stdout, /help/);
});

for (
  const [signal, trap, code] of [["SIGTERM", "", 143], ["SIGHUP", "trap 'exit 9' HUP;", 9], [
    "SIGUSR2",
    "trap 'exit 0' USR2;",
    0,
  ]]
) {
  Deno.test(`run passes ${signal} on, and releases once the command has ended`, async () => {
    using world = new Project();
    const { child, done } = world.spawn(["run", ...script(trap + UNTIL_TOLD)]);
    await ready(world);
    child.kill(signal);
    expectCode(await done, code, /^$/);
    assert.equal(world.hasMarker, false);
  });
}

Deno.test("run renews a short estimate, and leaves alone a lock that replaced its own", async () => {
  using world = new Project();
  const { done } = world.spawn(["run", "--duration", "0.2s", ...script(UNTIL_TOLD)]);
  await ready(world);
  const { expected_until, lock_id } = world.record;
  await eventually(() => world.record.expected_until > expected_until);
  await world.pl(["release", "--force", "--reason", "urgent", "--expect-lock-id", lock_id]);
  const successor = await world.lock();
  world.write("stop", "");
  expectCode(await done, 0, /^project-lock: .*was lost while the command ran\n$/);
  assert.deepEqual(world.record, successor);
});

Deno.test("run leaves the caller's lease or lock as it found it", async () => {
  using world = new Project();
  world.lease("ada");
  expectCode(await world.pl(["run", "--", "true"], as("ada")), 0);
  assert.deepEqual([world.leaseHolder, world.hasMarker], ["ada", false]);
  const record = await world.lock([], as("ada"));
  expectCode(await world.pl(["run", "--", "true"], as("ada")), 0);
  assert.deepEqual(world.record, record);
});

Deno.test("a script's own acquire, release and run do not end the lock around it", async () => {
  using world = new Project();
  const inner = `pl acquire ${TERMS.join(" ")} && pl release && pl run -- true && test -d .agent-lock`;
  assert.match(expectCode(await world.pl(["run", ...script(inner)], as("ada")), 0, /^$/).stdout, /KEPT/);
  assert.equal(world.hasMarker, false);
});

Deno.test("a session that acquires during its own run keeps the lock afterwards", async () => {
  using world = new Project();
  const { done } = world.spawn(["run", ...script(UNTIL_TOLD)], as("ada"));
  await ready(world);
  const record = await world.lock([], as("ada"));
  world.write("stop", "");
  expectCode(await done, 0, /^$/);
  assert.deepEqual([world.record, record.owner_pid], [record, null]);
});

Deno.test("run --task holds a task lock too, with its fencing token", async () => {
  using world = new Project();
  const other = world.path("other");
  world.git(world.root, "worktree", "add", "-q", other);
  const inner = `echo $PROJECT_LOCK_TASK_TOKEN; pl run ${other} --task deploy -- echo twice`;
  assert.equal(
    expectCode(await world.pl(["run", "--task", "deploy", ...script(inner)]), 3, /already locked/).stdout,
    "1\n",
  );
  expectCode(await world.pl(["task", "--check", "deploy"]), 1);
  assert.equal(world.hasMarker, false);
});
