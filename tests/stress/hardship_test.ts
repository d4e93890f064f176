/** Full disks, moved checkouts, several users, awkward names and crowds. @module */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { shellCommand } from "../../lib/text.ts";
import { eventually, expectCode, TERMS, works } from "../locks/support.ts";
import { expectAnswer, expectSilence } from "../support/agent.ts";
import { effort, report } from "./effort.ts";
import { Rig } from "./rig.ts";

const MOUNT = ["unshare", "--map-root-user", "--mount"];
const cannotMount = !works(...MOUNT, "mount", "-t", "tmpfs", "tmpfs", "/mnt");
const asUser = (id) => ["setpriv", `--reuid=${id}`, `--regid=${id}`, "--clear-groups"];
const cannotSwitch = !works(...asUser(50001), "true");

/** Moves one directory onto a small file system, which only the world's own processes see. */
class SmallDisk extends Rig {
  async mount(directory) {
    this.disk = this.path(directory);
    const script = `mkdir -p $0 && cp -a $0 $0.kept && mount -t tmpfs -o size=1m tmpfs $0 && cp -a $0.kept/. $0 &&
      touch $0.ready && exec cat`;
    const args = [...MOUNT.slice(1), "sh", "-c", script, this.disk];
    this.keeper = new Deno.Command(MOUNT[0], { args, stdin: "piped" }).spawn();
    await eventually(() => readdirSync(this.home).includes(`${directory}.ready`));
  }

  start(command, options = {}) {
    const enter = ["nsenter", "--user", "--mount", "--preserve-credentials", `--target=${this.keeper.pid}`];
    return super.start([...enter, "env", "-C", options.cwd ?? this.home, ...command], options);
  }

  async sh(script) {
    return (await this.run(["sh", "-c", script], { cwd: this.root })).stdout;
  }

  /** Leaves that many pages free. */
  fill(pages = 0) {
    const filler = `${this.disk}/${this.disk === this.root ? ".git/" : ""}filler`;
    return this.sh(`cat /dev/zero > ${filler}; truncate -s -${pages * 4096} ${filler}`);
  }

  free = () => this.sh(`rm -f ${this.disk}/filler ${this.disk}/.git/filler`);

  async [Symbol.asyncDispose]() {
    await this.keeper.stdin.close();
    await this.keeper.status;
    this[Symbol.dispose]();
  }
}

const write = (world, session) => world.agent(session).before("Write", { file_path: "a.txt" }, { faulty: true });

for (const directory of ["state", "app"]) {
  Deno.test(`With a full disk under ${directory}, a lock is whole or absent`, { ignore: cannotMount }, async () => {
    await using world = new SmallDisk();
    await world.mount(directory);
    for (let pages = 0; pages < effort(1, 24); pages++) {
      await world.fill(pages);
      const taken = await world.pl(["acquire", ...TERMS, "--session", "ada"]);
      if (taken.code) expectCode(taken, 1, /full|space/);
      assert.equal((await write(world, "bo")).decision, taken.code ? "pass" : "deny", `${pages}: ${taken.stderr}`);
      await world.free();
      await world.agent("bo").end();

      await world.lock("ada");
      await world.fill(pages);
      const renewed = await world.pl(["renew", "--duration", "1h", "--session", "ada"]);
      if (renewed.code) expectCode(renewed, 1, /full|space/);
      assert.equal(expectCode(await world.pl(["check", "--json"]), 3).json.kind, "lock");
      expectAnswer(await write(world, "bo"), "deny");
      // Whoever is to make room may need the checkout.
      expectCode(await world.pl(["release", "--session", "ada"]), 0);
      expectCode(await world.pl(["check"]), 0);
      await world.free();
      expectCode(await world.pl(["check"]), 0, /^$/);
      assert.equal(await world.sh("git status --porcelain --ignored"), "");
    }
  });
}

Deno.test("With a full state directory, no work goes in silence", { ignore: cannotMount }, async () => {
  await using world = new SmallDisk();
  await world.mount("state");
  const ada = world.agent("ada");
  await ada.start();
  for (let pages = 0; pages < effort(1, 24); pages++) {
    const draft = `draft ${pages}\n`.repeat(1000);
    world.write("app/a.txt", draft);
    await world.fill(pages * 2);
    const { decision, warning } = await ada.before("Bash", { command: "git checkout ." }, { faulty: true });
    assert.ok(decision === "ask" || /guard/.test(warning), `${pages}: ${warning}`);
    await world.free();
    world.git(world.root, "checkout", ".");
    assert.ok(warning || (await world.pl(["rescue", "show", "a.txt"])).stdout === draft, `${pages}: not saved`);
  }
  world.write("app/a.txt", "draft\n");
  expectAnswer(await ada.bash("git checkout ."), "ask");
});

Deno.test("A restore onto a full disk leaves the file as it was", { ignore: cannotMount }, async () => {
  await using world = new SmallDisk();
  world.write("app/a.txt", "draft\n");
  await world.mount("app");
  await world.agent("ada").bash("git checkout .", { approved: true });
  await world.fill();
  expectCode(await world.pl(["rescue", "restore", "a.txt"]), 1, /space/);
  assert.equal(await world.sh("cat a.txt; git status --porcelain --ignored"), "a\n");
});

Deno.test("A checkout that is moved or deleted in mid-turn wedges nothing, and its work can be had", async () => {
  using world = new Rig();
  const ada = world.agent("ada");
  await ada.write("a.txt", "first\n");
  await ada.write("a.txt", "second\n");
  Deno.renameSync(world.root, world.path("moved"));
  expectAnswer(await world.agent("bo", { cwd: world.path("moved") }).bash("git checkout ."), "ask");
  await world.agent("bo").end();
  expectCode(await world.cli(["acquire", "moved", ...TERMS]), 0);
  Deno.removeSync(world.path("moved"), { recursive: true });
  expectSilence(await ada.stop());
  assert.deepEqual(expectCode(await world.cli(["list", "--json"]), 0, /^$/).json, []);
  expectCode(await world.cli(["rescue", "restore", "1", "--to", "back.txt"]), 0);
  assert.equal(world.read("back.txt"), "first\n");

  world.repository();
  expectSilence(await world.agent("dee").does("echo dee >> a.txt"));
  expectSilence(await world.agent("dee").does("git checkout ."));
});

Deno.test("Two users on one checkout see each other's locks", { ignore: cannotSwitch }, async () => {
  using world = new Rig();
  const deno = world.path("bin/deno");
  await world.run([
    "sh",
    "-c",
    `ln -L "$0" ${deno} || cp "$0" ${deno}; chmod -R a+rwX app; chmod 777 .`,
    world.deno[0],
  ]);
  world.deno[0] = deno;
  const as = (id, command, stdin) => {
    const env = { HOME: world.path(`${id}`), DENO_DIR: world.path(`${id}/deno`), USER: `user${id}` };
    const own = (word) => word.replace(world.state, `${env.HOME}/state`);
    env.PROJECT_LOCK_STATE_DIR = own(world.state);
    return world.run([...asUser(id), ...command.map(own)], { cwd: world.root, env, stdin });
  };
  const pl = (id, ...args) => as(id, [...world.cliCommand, ...args]);

  expectCode(await pl(50001, "acquire", ...TERMS, "--session", "ada"), 0);
  expectCode(await pl(50002, "acquire", ...TERMS), 3);
  assert.match(expectCode(await pl(50002, "check"), 3).stdout, /another user of this machine \(uid 50001\)/);
  const { stdout } = await as(50002, world.hookCommand, world.payload("bo", "Write", { file_path: "a.txt" }));
  assert.match(stdout, /"deny"/);
  expectCode(await pl(50002, "release", "--force", "--reason", "unreadable"), 1, /Permission denied/);
  expectCode(await pl(50001, "release", "--session", "ada"), 0);
  expectCode(await pl(50002, "acquire", ...TERMS), 0);
  expectCode(await pl(50001, "check"), 3);
});

const NAMES = ["two words", "line\nbreak", "é 漢 🙂", "e\u0301", "-rf", 'it\'s "$x" `y` *[a]\\', "__proto__", ":!x"];

Deno.test("Awkward names are locked, guarded, saved and restored, and their remedies run", async () => {
  for (const name of NAMES.slice(-effort(2, NAMES.length))) {
    using world = new Rig();
    world.root = world.repository(`in ${name}`, { [name]: "old\n", [`${name}.d/${name}`]: "old\n" });
    Deno.symlinkSync("loop", `${world.root}/loop`);
    const [ada, bo] = [world.agent("ada"), world.agent("bo")];
    await ada.write(name, "ada's\n");
    expectAnswer(await bo.write(name), "deny");
    await ada.does("git stash && git stash pop");
    await ada.stop();
    await bo.does(`echo bo > ${shellCommand(`./${name}.d/${name}`)}`);
    const [narrowed] = expectAnswer(await bo.bash("git checkout ."), "deny", /"ada"/).remedies;
    await bo.does(narrowed);
    assert.equal(world.read(`${world.root}/${name}.d/${name}`), "old\n");
    await bo.stop();
    assert.deepEqual(Object.entries(await world.owners()).sort(), [[name, "ada"], ["loop", "person"]].sort());

    await ada.does("git checkout .");
    await ada.stop();
    expectCode(await world.pl(["rescue", "restore", `./${name}`]), 0);
    assert.equal(world.read(`${world.root}/${name}`), "ada's\n");
    await world.lock("ada");
    assert.deepEqual((await world.pl(["list", "--json"])).json.map(({ root }) => root), [world.root]);
  }
});

for (const claim of ["checkout", "files"]) {
  Deno.test(`Sixteen agents at once in ${claim} mode meet no fault, and one at a time gets a file`, async () => {
    using world = new Rig({ PROJECT_LOCK_CLAIM: claim });
    const agents = Array.from({ length: 16 }, (_, n) => world.agent(`agent-${n}`));
    const rounds = effort(1, 12);
    for (let round = 0; round < rounds; round++) {
      const answers = await Promise.all(agents.map(async (agent) => {
        if (round) await agent.prompt();
        if (round && claim === "files") expectAnswer(await agent.write(`${agent.session}.txt`), "pass");
        return agent.write(`shared-${round}.txt`);
      }));
      assert.equal(answers.filter(({ decision }) => decision === "pass").length, 1);
      if (round + 1 < rounds) await Promise.all(agents.map((agent) => agent.stop()));
    }
    report({ rounds });
  });
}
