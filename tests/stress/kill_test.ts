/** SIGKILL just before each system call that changes a file, and a look at what is left. @module */

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import * as fc from "fast-check";
import { readText } from "../../lib/files.ts";
import { works } from "../locks/support.ts";
import { expectAnswer } from "../support/agent.ts";
import { LONG, pooled, report, SEED } from "./effort.ts";
import { Rig } from "./rig.ts";

const ignore = !works("strace", "-e", "inject=kill:signal=KILL", "true");
const MUTATING = "/^(open|creat|p?write|f?truncate|rename|unlink|rmdir|mkdir|symlink|link|f?chmod|utime|copy_file)";
const TERMS = ["--reason", "migrating", "--duration", "30m"];

const ours = (world, ...args) => ({ command: [...world.cliCommand, ...args] });
const hook = (world, ...call) => ({ command: world.hookCommand, stdin: world.payload(...call) });
const audit = (world) =>
  (readText(`${world.state}/audit.jsonl`) ?? "").split("\n").filter(Boolean).map((line) => JSON.parse(line).action);

async function succeeds(world, ...args) {
  const result = await world.pl(args);
  assert.deepEqual([result.code, result.stderr], [0, ""], args.join(" "));
  return result;
}

/** The lock is whole and listed, or gone, and the hook agrees. Either way the next one can be taken. */
async function expectSoundLock(world) {
  const { decision } = await world.agent("bo").before("Bash", { command: "make" });
  const listed = (await succeeds(world, "list", "--json")).json;
  assert.equal(world.status, "");
  assert.deepEqual(listed.map(({ kind }) => kind), decision === "deny" ? ["lock"] : []);
  assert.equal(existsSync(`${world.root}/.agent-lock`), listed.length > 0);
  if (listed.length) {
    assert.deepEqual(readdirSync(`${world.root}/.agent-lock`), ["owner.json"]);
    await succeeds(world, "release", "--session", "ada");
  }
  await world.lock("cy");
  return listed.length > 0;
}

async function losesDraft(world) {
  world.write("app/a.txt", "draft\n");
  await world.agent("ada").bash("git checkout .", { approved: true });
}

const SETTINGS = '{ "model": "mine" }\n';

/** Each prepares a world and gives the process to kill, then checks what that left. */
const OPERATIONS = {
  acquire: [(world) => ours(world, "acquire", ...TERMS, "--session", "ada"), expectSoundLock],
  renew: [
    (world) => world.lock("ada").then(() => ours(world, "renew", "--duration", "1h", "--session", "ada")),
    async (world) => assert.ok(await expectSoundLock(world), "the lock was lost"),
  ],
  release: [(world) => world.lock("ada").then(() => ours(world, "release", "--session", "ada")), expectSoundLock],
  "a forced release": [
    async (world) => {
      const { lock_id } = await world.lock("ada");
      return ours(world, "release", "--force", "--reason", "abandoned", "--expect-lock-id", lock_id);
    },
    async (world) => {
      const audited = audit(world).includes("force-release");
      assert.ok(await expectSoundLock(world) || audited, "released without a record");
    },
  ],
  "a lease takeover": [
    async (world) => {
      await world.agent("ada").write("a.txt");
      world.pass(4);
      return hook(world, "bo", "Write", { file_path: "b.txt" });
    },
    async (world) => {
      const takeovers = (await succeeds(world, "log", "--json")).json.filter(({ action }) => action === "takeover");
      assert.deepEqual(world.leases, { [world.root]: takeovers.length ? "bo" : "ada" });
      expectAnswer(await world.agent("bo").write("b.txt"), "pass");
      expectAnswer(await world.agent("ada").write("a.txt"), "deny", /taken over/);
    },
  ],
  "the hook's saving": [
    (world) => {
      world.write("app/a.txt", "draft\n".repeat(2000));
      return hook(world, "ada", "Bash", { command: "git checkout ." });
    },
    async (world) => {
      expectAnswer(await world.agent("ada").bash("git checkout .", { approved: true }), "ask");
      await succeeds(world, "rescue", "restore", "a.txt");
      assert.equal(world.read("app/a.txt"), "draft\n".repeat(2000));
    },
  ],
  "rescue restore": [
    async (world) => {
      await losesDraft(world);
      world.write("app/a.txt", "later\n");
      return ours(world, "rescue", "restore", "1");
    },
    async (world) => {
      assert.match(world.read("app/a.txt"), /^(draft|later)\n$/);
      await succeeds(world, "rescue", "list");
      assert.equal(world.status, " M a.txt");
      await succeeds(world, "rescue", "restore", "1");
      assert.equal(world.read("app/a.txt"), "draft\n");
      assert.equal((await succeeds(world, "rescue", "show", "a.txt")).stdout, "later\n");
    },
  ],
  adopt: [
    async (world) => {
      for (const name of ["a.txt", "b.txt"]) world.write(`app/${name}`, "draft\n");
      await world.agent("ada").start();
      return ours(world, "adopt", ".", "--session", "ada");
    },
    async (world) => {
      const [first, second] = Object.values(await world.owners());
      assert.equal(first, second);
      assert.ok(first === "person" || audit(world).includes("adopt"), "adopted without a record");
      await succeeds(world, "adopt", ".", "--session", "ada");
    },
  ],
  install: [
    (world) => {
      world.write("app/.claude/settings.json", SETTINGS);
      return ours(world, "install", "claude", "--project");
    },
    async (world) => {
      const settings = world.read("app/.claude/settings.json");
      assert.equal(JSON.parse(settings).model, "mine");
      await succeeds(world, "install", "claude", "--project");
      assert.equal((await world.run(["find", world.home, "-name", "*.draft"])).stdout, "");
      await world.lock("ada");
      const { command } = JSON.parse(world.read("app/.claude/settings.json")).hooks.PreToolUse[0].hooks[0];
      const stdin = world.payload("bo", "Write", { file_path: "a.txt" });
      assert.match((await world.run(["sh", "-c", command], { stdin })).stdout, /"deny"/);
    },
  ],
};

async function trace(world, prepare, ...flags) {
  const { command, stdin } = await prepare(world);
  const strace = ["strace", "-y", "-o", world.path("trace"), "-e", `trace=${MUTATING}`, ...flags];
  const { signal } = await world.run([...strace, ...command], { cwd: world.root, stdin });
  return { signal, calls: world.read("trace").split("\n").filter((line) => /^\w+\(/.test(line)) };
}

/** The calls that change something in the world, as strace counts them. */
async function pointsOf(prepare) {
  using world = new Rig();
  const counts = {};
  return (await trace(world, prepare)).calls.flatMap((line) => {
    const [name] = line.split("(");
    counts[name] = (counts[name] ?? 0) + 1;
    const changes = line.replace(/AT_FDCWD<.*?>/g, "").includes(world.home) && !line.includes("O_RDONLY");
    return changes ? [`inject=${name}:signal=KILL:when=${counts[name]}`] : [];
  });
}

for (const [name, [prepare, check]] of Object.entries(OPERATIONS)) {
  Deno.test(`Killed at any point, ${name} leaves nothing wedged, half-written or unaudited`, { ignore }, async () => {
    // The first run of a bundle fills Deno's cache, which shifts the count.
    const all = await (LONG ? pointsOf(prepare).then(() => pointsOf(prepare)) : pointsOf(prepare));
    const points = LONG ? all : await fc.sample(fc.constantFrom(...all), { seed: SEED, numRuns: 1 });
    const failures = [];
    let kills = 0;
    await pooled(points, async (point) => {
      using world = new Rig();
      const { signal, calls } = await trace(world, prepare, "-e", point);
      if (signal) kills++;
      await check(world).catch((error) => failures.push(`At ${calls.at(-1)}\n${error.message}`));
    });
    report({ points: all.length, kills });
    assert.ok(all.length > 5 && (!LONG || kills > all.length * 0.8), `${kills} kills at ${all.length} points`);
    assert.equal(failures.length, 0, failures.join("\n"));
  });
}
