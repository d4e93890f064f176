import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { shellCommand } from "../../lib/text.ts";
import npmManifest from "../../package.json" with { type: "json" };
import { assertRefused, BUNDLE, Home, LOCK } from "./support.ts";

const CLIENTS = ["claude", "codex", "gemini", "copilot", "opencode"];
const SETTINGS = ".claude/settings.json";
const SKILL = ".claude/skills/project-lock/SKILL.md";
const changesOf = ({ json }) => json.targets.flatMap(({ changes }) => changes);

Deno.test("The two manifests name one version", () => assert.equal(npmManifest.version, manifest.version));

for (const name of ["", "my home", `it's, "odd" $HOME`]) {
  Deno.test(`The installed hook refuses a foreign edit with no PATH, in the home <${name}>`, async () => {
    using home = new Home(name);
    delete home.env.PROJECT_LOCK_STATE_DIR;
    const root = home.repository();
    await home.ok(["install", "claude"]);
    assert.equal(Deno.statSync(`${home.env.HOME}/.local/state/project-lock`).mode & 0o777, 0o700);
    assert.equal((await home.run([home.launcher, ...LOCK], { cwd: root })).code, 0);
    assertRefused(await home.claudeWrites(root, { env: { PATH: "" } }));
  });
}

Deno.test("The hook outlives the copy it was installed from, and its state directory", async () => {
  using home = new Home();
  const root = home.repository();
  const script = home.write("npx/project-lock.js", Deno.readFileSync(BUNDLE.cli));
  Deno.copyFileSync(Deno.execPath(), home.path("npx/deno"));
  assert.equal((await home.run([home.path("npx/deno"), "run", "-A", script, "install", "claude"])).code, 0);
  await home.ok(LOCK, { cwd: root });
  for (const directory of ["npx", "state"]) Deno.removeSync(home.path(directory), { recursive: true });
  assertRefused(await home.claudeWrites(root));
});

Deno.test("The single file runs from any folder with an empty cache, and may fetch nothing", async () => {
  using home = new Home();
  const cwd = home.repository("app", { "package.json": '{ "type": "commonjs" }', "a.txt": "a" });
  const offline = [Deno.execPath(), "run", "-A", "--cached-only", "--deny-net", BUNDLE.cli];
  for (const args of [["install", "claude"], LOCK, ["changes"], ["explain", "git clean -f"]]) {
    const { stderr } = await home.run([...offline, ...args], { cwd, env: { DENO_DIR: home.path("cache") } });
    assert.equal(stderr, "");
  }
  assertRefused(await home.claudeWrites(cwd));
});

// A script stands in for the executable, which the release workflow tries on each system.
Deno.test("An executable installs a copy of itself as the hook", async () => {
  using home = new Home();
  const cwd = home.repository();
  const main = home.write(
    "main.mjs",
    `Object.defineProperty(Deno, "build", { value: { ...Deno.build, standalone: true } });
    Deno.execPath = () => Deno.env.get("PROGRAM");
    await import("${pathToFileURL(BUNDLE.cli)}");`,
  );
  const start = shellCommand(Deno.execPath(), "run", "-A", main);
  const program = home.write("downloads/program", `#!/bin/sh\nPROGRAM=$0 exec ${start} "$@"\n`);
  Deno.chmodSync(program, 0o755);
  assert.equal((await home.run([program, "install", "claude"])).code, 0);
  Deno.removeSync(program);
  assert.ok(home.read(SETTINGS).includes(`exec ${home.launcher} hook `));
  assert.match((await home.run([home.launcher, "doctor"])).stdout, /^ok +Claude Code[^]*^ok +Installed copy/m);
  await home.ok(LOCK, { cwd });
  assertRefused(await home.claudeWrites(cwd));
});

for (const file of ["deno", "hook.mjs"]) {
  Deno.test(`Without ${file} the command exits 0 and tells the person`, async () => {
    using home = new Home();
    await home.ok(["install", "claude"]);
    Deno.removeSync(home.path(".local/share/project-lock", file));
    const { code, json } = await home.claudeWrites(home.repository());
    assert.equal(code, 0);
    assert.match(json.systemMessage, /project-lock is missing/);
  });
}

Deno.test("A dry run names the changes of the real run, a second run has none, and uninstall undoes them", async () => {
  using home = new Home();
  const planned = changesOf(await home.ok(["install", ...CLIENTS, "--dry-run", "--json"]));
  assert.deepEqual([...Deno.readDirSync(home.home)].map(({ name }) => name), [".gitconfig"]);
  assert.deepEqual(changesOf(await home.ok(["install", ...CLIENTS, "--json"])), planned);
  assert.ok(planned.length > 10 && planned.every(({ path }) => home.has(path)));
  assert.deepEqual(changesOf(await home.ok(["install", ...CLIENTS, "--json"])), []);
  await home.ok(["uninstall"]);
  assert.deepEqual(planned.map(({ path }) => path).filter((path) => home.has(path)), [home.state]);
});

Deno.test("An upgrade replaces the code and leaves the settings as they were", async () => {
  using home = new Home();
  await home.ok(["install", "codex"]);
  const hook = home.write(".local/share/project-lock/hook.mjs", "// an older version");
  const updated = [hook, hook.replace("hook.mjs", "cache")].map((path) => ({ action: "update", path }));
  assert.deepEqual(changesOf(await home.ok(["install", "codex", "--json"])), updated);
});

Deno.test("Install compiles all of the hook, so that no call has to", async () => {
  using home = new Home();
  await home.ok(["install", "claude"]);
  const runtime = home.path(".local/share/project-lock");
  using cache = new DatabaseSync(`${runtime}/cache/v8_code_cache_v2`);
  const cached = cache.prepare("SELECT specifier FROM codecache WHERE specifier LIKE 'file:%'").all();
  const parts = [...Deno.readDirSync(runtime)].map(({ name }) => name).filter((name) => name.startsWith("hook"));
  assert.deepEqual(cached.map(({ specifier }) => specifier.split("/").at(-1)).sort(), parts.sort());
  assert.equal(Deno.statSync(`${runtime}/cache/v8_code_cache_v2-wal`).size, 0);
});

Deno.test("Bare install finds clients by directory and on PATH, and says what is left", async () => {
  using home = new Home();
  home.limitPath();
  assert.match((await home.cli(["install"])).stderr, /No agent client was found/);
  home.write("elsewhere/config.toml", "");
  home.write("bin/gemini", "");
  const { json } = await home.ok(["install", "--json"], { env: { CODEX_HOME: home.path("elsewhere") } });
  assert.deepEqual(json.targets.map(({ name }) => name), ["program", "codex", "gemini"]);
  assert.ok(home.has("elsewhere/hooks.json"));
  assert.match(json.steps.join("\n"), /Codex skips .*hooks until you trust them/);
});

for (
  const [content, cause] of [['{"model": }', /line 1: value expected/], [Uint8Array.of(255, 254, 123, 0), /UTF-8/]]
) {
  Deno.test(`Invalid settings (${cause}) are left untouched while other clients are served`, async () => {
    using home = new Home();
    const before = Deno.readFileSync(home.write(SETTINGS, content));
    const { code, stderr } = await home.cli(["install", "claude", "gemini"]);
    assert.equal(code, 1);
    assert.match(stderr, /settings.json was left untouched/);
    assert.match(stderr, cause);
    assert.deepEqual(Deno.readFileSync(home.path(SETTINGS)), before);
    assert.ok(home.has(".gemini/settings.json") && !home.has(SKILL));
  });
}

Deno.test("A linked settings file keeps its link, mode, byte order mark, comments and CRLF", async () => {
  using home = new Home();
  const original = '\ufeff{\r\n  // mine\r\n  "model": "opus"\r\n}\r\n';
  const target = home.write("dotfiles/claude.json", original);
  Deno.chmodSync(target, 0o600);
  Deno.mkdirSync(home.path(".claude"));
  Deno.symlinkSync(target, home.path(SETTINGS));
  assert.match((await home.ok(["install", "claude"])).stdout, /cannot read it. Save it without comments/);
  assert.match(home.read(target), /PreToolUse/);
  await home.ok(["uninstall", "claude"]);
  assert.deepEqual(Deno.readFileSync(target), new TextEncoder().encode(original));
  assert.ok(Deno.lstatSync(home.path(SETTINGS)).isSymlink);
  assert.equal(Deno.statSync(target).mode & 0o777, 0o600);
});

Deno.test("Project settings name no home, so they work for a teammate, and uninstall leaves no trace", async () => {
  using home = new Home();
  delete home.env.PROJECT_LOCK_STATE_DIR;
  const root = home.repository();
  await home.ok(["install", ...CLIENTS, "--project"], { cwd: `${root}/src` });
  assert.equal((await home.run(["git", "grep", "--untracked", "-F", home.home], { cwd: root })).code, 1);
  assert.ok(!home.has(SETTINGS));

  const teammate = { settings: `${root}/${SETTINGS}`, env: { HOME: home.path("team mate") } };
  const [{ hooks: [{ command }] }] = JSON.parse(home.read(teammate.settings)).hooks.SessionStart;
  assert.match((await home.run(["/bin/sh", "-c", command], teammate)).json.systemMessage, /missing/);
  const { code, stdout } = await home.claudeWrites(root, teammate);
  assert.deepEqual([code, stdout.trim()], [0, ""]);
  await home.ok(["install", "gemini"], teammate);
  await home.ok(LOCK, { ...teammate, cwd: root });
  assertRefused(await home.claudeWrites(root, teammate));

  await home.ok(["uninstall", "--project"], { cwd: root });
  assert.equal(home.git(root, "clean", "-nd"), "");
});

Deno.test("Another skill of the same name is kept", async () => {
  using home = new Home();
  home.write(SKILL, "mine");
  assert.match((await home.ok(["install", "claude"])).stdout, /is not ours and was kept/);
  await home.ok(["uninstall"]);
  assert.equal(home.read(SKILL), "mine");
});

Deno.test("The hook and the skill spell out the launcher only when npx is all there is on PATH", async () => {
  using home = new Home();
  for (const [directory, spelledOut] of [["_npx/node_modules/.bin", true], ["bin", false]]) {
    home.write(`${directory}/project-lock`, "");
    await home.ok(["install", "claude"], { env: { PATH: home.path(directory) } });
    for (const file of [SETTINGS, SKILL]) assert.equal(home.read(file).includes(home.launcher), spelledOut);
  }
});

Deno.test("The offer is made until it is answered, and again a week after later", async () => {
  using home = new Home();
  const offer = async () => (await home.ok(["install", "--offer"])).stdout.trim();
  assert.equal(await offer(), "ask");
  await home.ok(["install", "--answer", "later"]);
  assert.equal(await offer(), "later");
  Deno.utimeSync(home.path(".config/project-lock/install-answer"), 0, Date.now() / 1000 - 8 * 86400);
  assert.equal(await offer(), "ask");
  await home.ok(["install", "--answer", "no"]);
  assert.equal(await offer(), "no");
  await home.ok(["install", "claude", "--answer", "yes"]);
  assert.equal(await offer(), "installed");
});

Deno.test("Install names the installed copy once, and asks for a restart only after it has wired a client", async () => {
  using home = new Home();
  assert.doesNotMatch((await home.ok(["install", "claude", "--dry-run"])).stdout, /Left for you/);
  const { stdout } = await home.ok(["install", "claude"]);
  assert.deepEqual(stdout.match(/(?:crea|upda)ted .*\.local\/share.*/g), [
    `created ${home.path(".local/share/project-lock")}`,
  ]);
  assert.match(stdout, /Restart/);
  assert.doesNotMatch((await home.ok(["install", "claude"])).stdout, /Restart/);
});

const misuses = [
  [["install", "cluade"], {}, /Did you mean claude/],
  [["install", "cursor"], {}, /Name claude instead/],
  [["install", "git"], {}, /needs a Git checkout/],
  [["install", "claude", "--project"], {}, /needs a Git checkout/],
  [["install", "claude"], { PROJECT_LOCK_STATE_DIR: "~" }, /choose one of its own/],
];

for (const [args, env, message] of misuses) {
  Deno.test(`${args.join(" ")} fails with ${message}`, async () => {
    using home = new Home();
    const { code, stderr } = await home.cli(args, { env });
    assert.equal(code, 2);
    assert.match(stderr, message);
  });
}
