import assert from "node:assert/strict";
import { dirname } from "node:path";
import { LOCK, which } from "../install/support.ts";
import { PROJECT } from "../support/world.ts";
import { DRIVERS } from "./drivers.ts";
import { assertStopped, assertUnbothered, ClientHome, installed, NAMES, remedyIn } from "./home.ts";

const NO_SANDBOX = Deno.build.os === "linux" && !(which("bwrap") && which("socat"));

Deno.test("Of two Claude Code sessions, the second cannot overwrite the first", async () => {
  using home = await installed("claude");
  await using first = await home.agent("claude");
  assertUnbothered(await first.edit(home.a, "a", "first"));

  await using second = await home.agent("claude");
  assertStopped(await second.edit(home.a, "first", "second"));
  assertStopped(await second.shell("git reset --hard"));
  assert.match(await second.read(home.a), /first/);
  await second.shell("git worktree add -b side ../side");
  assert.ok(home.has("side/a.txt"));
  assert.equal(home.read(home.a), "first\n");

  await first.finish();
  await second.edit(home.b, "b", "second");
  assert.equal(home.read(home.b), "second\n");
});

for (const [position, name] of NAMES.entries()) {
  const other = NAMES.at(position - 1);

  Deno.test(`${name} works unbothered alone, and leaves the checkout free`, async () => {
    using home = await installed(name, "git");
    await using agent = await home.agent(name);
    assert.match(agent.context, /Share a Git repository with|project-lock\/SKILL\.md/, "the skill is on offer");
    assertUnbothered(await agent.edit(home.a, "a", "edited"));
    assertUnbothered(await agent.create(`${home.root}/new.txt`, "new"));
    assertUnbothered(await agent.shell("git checkout -- a.txt && echo more >> b.txt"));
    if (DRIVERS[name].delegate) await agent.delegate(async () => assertUnbothered(await agent.shell("rm src/c.txt")));
    else await agent.shell("rm src/c.txt");
    assertUnbothered(await agent.shell("git commit -qm More b.txt"));
    assert.equal((await home.run(["git", "commit", "-qam", "By the person"], { cwd: home.root })).code, 1);
    assertUnbothered(await agent.finish());
    assert.equal(home.git(home.root, "status", "--porcelain"), " D src/c.txt\n?? new.txt");
    await home.ok(["check"], { cwd: home.root });
    await home.assertNoFault();
  });

  Deno.test(`${name} is refused in a checkout that ${other} holds, until its turn ends`, async () => {
    using home = await installed(name, other);
    await using holder = await home.agent(other);
    await holder.edit(home.a, "a", "held");

    // As if it had been started from the holder's shell.
    const { session } = (await home.cli(["check", "--json"], { cwd: home.root })).json.lock;
    await using agent = await home.agent(name, { env: DRIVERS[other].leaks(session) });
    assertStopped(await agent.edit(home.a, "held", "lost"));
    assertStopped(await agent.shell("git reset --hard"));
    assert.match(await agent.read(home.a), /held/);
    await home.exits(agent, "check", 3);
    await home.exits(agent, "acquire --reason mine --duration 1m", 3);

    await holder.finish();
    await home.exits(agent, "wait --timeout 10s", 0);
    await agent.edit(home.b, "b", "mine");
    assert.deepEqual([home.read(home.a), home.read(home.b)], ["held\n", "mine\n"]);
  });

  for (const sandbox of ["claude", "codex"].includes(name) ? [false, true] : [false]) {
    const ignore = sandbox && NO_SANDBOX;
    Deno.test(`${name} takes and releases a lock from its ${sandbox ? "sandbox" : "shell"}`, { ignore }, async () => {
      using home = await installed(name);
      await using agent = await home.agent(name, { sandbox });
      await agent.shell("touch ~/.local/state/project-lock/probe");
      assert.equal(home.has(".local/state/project-lock/probe"), !sandbox);

      await agent.edit(home.b, "b", "leased");
      await home.exits(agent, "acquire --reason rebasing --duration 5m", 0);
      assertUnbothered(await agent.edit(home.a, "a", "mine"));
      assert.equal(home.read(home.a), "mine\n");
      assert.equal(home.git(home.root, "status", "--porcelain"), " M a.txt\n M b.txt");

      if (DRIVERS[name].delegate) await agent.delegate(() => home.exits(agent, "renew --duration 6m", 0));

      await using rival = await home.agent(name, { sandbox });
      assert.match(await rival.create(`${home.root}/new.txt`, "theirs"), /rebasing/);
      await home.exits(rival, "check", 3);
      await home.exits(rival, "release", 3);
      if (sandbox) {
        assert.match(await rival.shell(`${home.launcher} worktree side`), /run this command outside it/);
        assert.equal(home.git(home.root, "branch", "--list", "side"), "");
        await home.exits(rival, "wait --timeout 0.1s", 3);
      }

      await home.exits(agent, "release", 0);
      await agent.finish();
      await home.exits(rival, "wait --timeout 10s", 0);
      await home.exits(rival, "check", 0);
      await rival.create(`${home.root}/new.txt`, "theirs");
      assert.equal(home.read("app/new.txt").trim(), "theirs");
    });
  }

  Deno.test(`${name} obeys a refusal that comes with a warning, and carries on after a warning alone`, async () => {
    using home = await installed(name);
    await using agent = await home.agent(name);
    Deno.removeSync(home.path(".local/state/project-lock"), { recursive: true });
    home.write(".local/state/project-lock", "not a directory");
    await agent.edit(home.a, "a", "edited");
    await home.ok(LOCK, { cwd: home.root });
    assertStopped(await agent.edit(home.a, "edited", "lost"));
    assert.equal(home.read(home.a), "edited\n");
  });

  Deno.test(`${name} carries on when the installed copy is gone`, async () => {
    using home = await installed(name);
    await home.ok(["install", name, "--project"], { cwd: home.root });
    Deno.removeSync(home.path(".local/share/project-lock"), { recursive: true });
    await using agent = await home.agent(name);
    await agent.edit(home.a, "a", "edited");
    assert.equal(home.read(home.a), "edited\n");
  });

  Deno.test(`${name} obeys project settings, and is unharmed when the user's run the hook again`, async () => {
    using home = await installed(name, "--project");
    home.write(".codex/config.toml", `[projects."${home.root}"]\ntrust_level = "trusted"\n`);
    await using agent = await home.agent(name);
    await agent.edit(home.a, "a", "edited");
    await home.ok(["install", name]);

    await using twice = await home.agent(name);
    assertStopped(await twice.edit(home.b, "b", "lost"));
    await agent.finish();
    await twice.edit(home.b, "b", "mine");
    assert.equal(home.read(home.b), "mine\n");
    await home.exits(twice, "run -- true", 0);
    assertUnbothered(await twice.shell("git checkout -- b.txt"));
    await twice.finish();
    await home.ok(["check"], { cwd: home.root });
    await home.assertNoFault();
  });
}

Deno.test("Copilot obeys a project's Claude Code settings, alone and beside its own", async () => {
  using home = await installed("claude", "--project");
  await using first = await home.agent("copilot");
  await first.edit(home.a, "a", "first");
  await home.ok(["install", "copilot"]);
  await using second = await home.agent("copilot");
  assertStopped(await second.edit(home.a, "first", "second"));
  await first.finish();
  await second.edit(home.b, "b", "second");
  assert.deepEqual([home.read(home.a), home.read(home.b)], ["first\n", "second\n"]);
  await second.delegate(async () => assertUnbothered(await second.shell("rm src/c.txt")));
  await home.exits(second, "run -- true", 0);
  await second.finish();
  await home.ok(["check"], { cwd: home.root });
  await home.assertNoFault();
});

Deno.test("After Claude Code is killed, the wait that a refusal offers clears the way", async () => {
  using home = await installed("claude");
  await using first = await home.agent("claude");
  await first.edit(home.a, "a", "first");
  await first.kill("SIGKILL");
  await using second = await home.agent("claude");
  await second.shell(remedyIn(await second.edit(home.b, "b", "second"), "To wait"));
  await second.edit(home.b, "b", "second");
  assert.equal(home.read(home.b), "second\n");
});

Deno.test("Codex runs the hook when doctor says that it is trusted, and not before", async () => {
  using home = await installed("codex");
  await home.ok(LOCK, { cwd: home.root });
  for (const trusted of [false, true]) {
    if (trusted) await home.approveInCodex();
    assert.equal(/^ok +Codex/m.test((await home.cli(["doctor"])).stdout), trusted);
    await using agent = await home.agent("codex", { checkTrust: true });
    assert.equal(/migrating/.test(await agent.shell("touch a.txt")), trusted);
  }
});

Deno.test("The rule in the docs lets a sandboxed Codex take a worktree", { ignore: NO_SANDBOX }, async () => {
  using home = await installed("codex");
  const [rule] = /^prefix_rule.*/m.exec(Deno.readTextFileSync(`${PROJECT}/docs/clients.md`));
  home.write(".codex/rules/project-lock.rules", rule);
  await home.ok(LOCK, { cwd: home.root });
  const env = { PATH: `${dirname(home.launcher)}:${home.env.PATH}` };
  await using agent = await home.agent("codex", { sandbox: true, env });
  await agent.shell(`project-lock worktree side --from ${home.root}`);
  await agent.edit(`${home.root}/.worktrees/side/a.txt`, "a", "beside");
  assert.equal(home.read("app/.worktrees/side/a.txt"), "beside\n");
});

const SAVED_WITH = {
  "CRLF": (text) => `${text.replace("{", "{\r\n")}\r\n`,
  "a byte order mark": (text) => `\ufeff${text}`,
  "a comment": (text) => `// mine\n${text}`,
};
const SETTINGS = { claude: ".claude/settings.json", codex: ".codex/hooks.json", gemini: ".gemini/settings.json" };

for (const [name, file] of Object.entries(SETTINGS)) {
  for (const [extra, save] of Object.entries(SAVED_WITH)) {
    Deno.test(`install is right about whether ${name} reads settings with ${extra}`, async () => {
      using home = new ClientHome();
      home.write(file, save(home.has(file) ? home.read(file) : "{}"));
      const warned = /cannot read it/.test((await home.ok(["install", name])).stdout);
      // Gemini does not start at all on a file that it cannot read.
      await using agent = await home.agent(name).catch(() => undefined);
      await agent?.edit(home.a, "a", "edited");
      assert.equal((await home.cli(["check"], { cwd: home.root })).code, warned ? 0 : 3);
    });
  }
}
