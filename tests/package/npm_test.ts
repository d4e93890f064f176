/** Installs the npm package as a user would: outside the checkout, in a fresh home, with no Deno on PATH. @module */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { assertRefused, Home, LOCK } from "../install/support.ts";
import { PROJECT } from "../support/world.ts";
import { REGISTRY_ACCESS } from "./registry.ts";

function freshHome(name) {
  const home = new Home(name);
  const withoutDeno = home.env.PATH.split(delimiter).filter((directory) => !existsSync(join(directory, "deno")));
  home.limitPath("node", "npm", "npx", "git");
  const { DENO_DIR: _cache, PROJECT_LOCK_STATE_DIR: _state, ...env } = home.env;
  const prefix = join(env.HOME, "npm");
  const PATH = [join(prefix, "bin"), env.PATH, ...withoutDeno].join(delimiter);
  home.env = { ...env, ...REGISTRY_ACCESS, PATH, npm_config_prefix: prefix };
  return home;
}

async function succeed(home, command, options) {
  const { code, stdout, stderr } = await home.run(["/usr/bin/env", ...command], options);
  assert.equal(code, 0, `${command.join(" ")}: ${stdout}${stderr}`);
  return stdout.trim();
}

// What a clone of the work tree would hold.
const shelf = freshHome("");
addEventListener("unload", () => shelf[Symbol.dispose]());
const files = shelf.git(PROJECT, "ls-files", "--cached", "--others", "--exclude-standard").split("\n")
  .filter((file) => existsSync(join(PROJECT, file)));
const source = shelf.repository(
  "source",
  Object.fromEntries(files.map((file) => [file, Deno.readFileSync(join(PROJECT, file))])),
);
const tarball = join(source, await succeed(shelf, ["npm", "pack", "--silent"], { cwd: source }));

const ways = {
  "the tarball": [tarball],
  "the tarball without install scripts": ["--ignore-scripts", tarball],
  "a Git URL": ["--install-links", `git+${pathToFileURL(source)}`],
};

for (const [way, args] of Object.entries(ways)) {
  Deno.test(`A global install from ${way}`, async (test) => {
    using home = freshHome("my home");
    const cwd = home.repository();
    await succeed(home, ["npm", "install", "--global", ...args]);

    await test.step("passes on exit codes", async () => {
      assert.equal(
        (await home.run(["/usr/bin/env", "project-lock", "run", "--", "sh", "-c", "exit 7"], { cwd })).code,
        7,
      );
    });

    await test.step("passes on signals", async () => {
      const script = "trap 'exit 42' TERM; touch ../started; while :; do sleep 0.05; done";
      const { child, done } = home.start(["/usr/bin/env", "project-lock", "run", "--", "sh", "-c", script], { cwd });
      while (!home.has("started")) await new Promise((resolve) => setTimeout(resolve, 20));
      child.kill("SIGTERM");
      assert.equal((await done).code, 42);
    });

    await test.step("installs a hook that refuses a foreign edit, with the package gone and no Node", async () => {
      await succeed(home, ["project-lock", "install", "claude"]);
      await succeed(home, ["project-lock", ...LOCK], { cwd });
      await succeed(home, ["npm", "uninstall", "--global", manifest.name]);
      assertRefused(await home.claudeWrites(cwd, { env: { PATH: "" } }));
    });
  });
}

Deno.test("After npx, the hook and the commands it prints outlive the npx cache", async () => {
  using home = freshHome("");
  const cwd = home.repository();
  await succeed(home, ["npx", "--yes", "--package", tarball, "project-lock", "install", "claude"]);
  Deno.removeSync(home.path(".npm"), { recursive: true });
  await succeed(home, [home.launcher, ...LOCK], { cwd });
  const refusal = await home.claudeWrites(cwd);
  assertRefused(refusal);
  assert.ok(refusal.stdout.includes(`${home.launcher} `));
});

Deno.test("The package's library is typed and takes a lock", async () => {
  using home = freshHome("");
  const program = `import { acquire, check } from "${manifest.name}";
    await using _lock = await acquire(".", { reason: "typed", duration: "1m" });
    console.log(JSON.stringify(await check(".")));
    // @ts-expect-error: the types are real, not any.
    export const wrong = () => acquire(1);`;
  const cwd = home.repository("app", { "package.json": '{ "type": "module" }', "main.ts": program });
  await succeed(home, ["npm", "install", tarball], { cwd });
  assert.match(await succeed(home, ["npx", "deno", "run", "-A", "--check", "main.ts"], { cwd }), /"reason":"typed"/);
});
