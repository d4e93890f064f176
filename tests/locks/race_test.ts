import assert from "node:assert/strict";
import { entry } from "../support/world.ts";
import { as, eventually, expectCode, Project, TERMS } from "./support.ts";

function startRacer(env) {
  const [program, ...args] = entry("tests/locks/racer.ts");
  const child = new Deno.Command(program, { args, env, clearEnv: true, stdin: "piped", stdout: "piped" }).spawn();
  const input = child.stdin.getWriter();
  const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  return {
    send: (path) => input.write(new TextEncoder().encode(path)),
    answer: async () => (await output.read()).value.trim(),
    stop: () => Promise.all([input.close(), output.read(), child.status]),
  };
}

Deno.test("of 16 processes that race for a lock, exactly one wins in every round", async () => {
  using world = new Project();
  // A quarter cannot write the state directory, as in a sandbox, so the critical section does not order them.
  const unwritable = { PROJECT_LOCK_STATE_DIR: `${world.write("a-file", "")}/state` };
  const racers = Array.from({ length: 16 }, (_, at) => startRacer({ ...world.env, ...at % 4 ? {} : unwritable }));
  try {
    await Promise.all(racers.map(({ answer }) => answer()));
    for (let round = 0; round < 10; round++) {
      const root = world.path(`round${round}`);
      Deno.mkdirSync(root);
      const field = round % 2 ? racers : racers.toReversed();
      const answers = await Promise.all(field.map(({ send, answer }) => send(root).then(answer)));
      const { lock_id } = JSON.parse(world.read(`${root}/.agent-lock/owner.json`));
      assert.deepEqual(answers.filter((answer) => answer !== "lost"), [lock_id]);
    }
  } finally {
    await Promise.all(racers.map(({ stop }) => stop()));
  }
});

Deno.test("the queue is served in order of arrival, and a dead waiter drops out", async () => {
  using world = new Project();
  await world.lock([], as("holder"));
  const waiters = [];
  for (const name of ["dies", "first", "second"]) {
    waiters.push(world.spawn(["acquire", ...TERMS, "--wait", "--owner", name], as(name)));
    await world.queued(waiters.length);
  }
  const [dies, first, second] = waiters;
  dies.child.kill("SIGKILL");
  await dies.done;
  assert.match(
    (await world.pl(["check"])).stdout,
    /waiting: {2}1\. first, for \w+: migrating\n {2}waiting: {2}2\. second/,
  );

  await world.pl(["release"], as("holder"));
  expectCode(await first.done, 0, /^Waiting for "tester@.*": "migrating"\n$/);
  assert.equal(world.record.session, "first");
  await world.pl(["release"], as("first"));
  expectCode(await second.done, 0);
  assert.equal(world.record.session, "second");
});

Deno.test("a newcomer cannot jump the queue, and a waiter that times out leaves it", async () => {
  using world = new Project();
  await world.lock([], as("holder"));
  expectCode(await world.pl(["acquire", ...TERMS, "--wait", "0.1s"]), 3);
  await world.queued(0);
  Deno.removeSync(world.marker, { recursive: true });
  const waiter = JSON.stringify({ host: Deno.hostname(), pid: Deno.pid, seenAt: Date.now() });
  world.inStore((store) => {
    store.run("DELETE FROM locks");
    store.run(
      "INSERT INTO waiters VALUES (1, ?1, 'early', NULL, 'x', ?2, ?3, ?3)",
      world.root,
      waiter,
      Date.now() + 4000,
    );
  });
  expectCode(await world.pl(["acquire", ...TERMS]), 3, /others waiting/);
});

Deno.test("wait returns when the holder's lease ends, and takes nothing", async () => {
  using world = new Project();
  world.lease("ada");
  world.write("progress", "");
  const waiting = world.start(["sh", "-c", '"$@" wait 2>../progress', "sh", ...entry("cli.ts")], { cwd: world.root });
  await eventually(() => world.read("progress").includes("Waiting"));
  world.inStore((store) => store.run("DELETE FROM leases"));
  assert.equal(expectCode(await waiting.done, 0).stdout, `FREE ${world.root}\n`);
  assert.equal(world.hasMarker, false);
});
