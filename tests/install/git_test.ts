import assert from "node:assert/strict";
import { Home, LOCK } from "./support.ts";

function script(home, path, text) {
  Deno.chmodSync(home.write(path, text), 0o755);
}

/** Logs the name it was called by, as hook managers depend on that. */
const LOGGER = '#!/bin/sh -e\nbasename "$0" >> "$HOME/log"\n';

function hooksIn(home, directory, preCommit = LOGGER) {
  script(home, `${directory}/pre-commit`, preCommit);
  script(home, `${directory}/commit-msg`, `${LOGGER}test -f "$1"\n`);
}

const layouts = {
  "a shell hook": (home) => hooksIn(home, "app/.git/hooks"),
  "a hook saved with a byte order mark": (home) => hooksIn(home, "app/.git/hooks", `\ufeff${LOGGER}`),
  "a hook in another language": (home) =>
    hooksIn(
      home,
      "app/.git/hooks",
      '#!/usr/bin/env node\nrequire("fs").appendFileSync(process.env.HOME + "/log", "pre-commit\\n")\n',
    ),
  "a hook linked to a tracked file": (home) => {
    hooksIn(home, "app/tools");
    for (const name of ["pre-commit", "commit-msg"]) {
      Deno.symlinkSync(`../../tools/${name}`, home.path("app/.git/hooks", name));
    }
  },
  "a tracked core.hooksPath": (home, root) => {
    hooksIn(home, "app/.githooks");
    home.git(root, "config", "core.hooksPath", ".githooks");
  },
  "a global core.hooksPath": (home, root) => {
    hooksIn(home, "my hooks");
    home.git(root, "config", "--global", "core.hooksPath", "~/my hooks");
  },
};

const commit = (home, cwd) => {
  home.write(`${cwd}/a.txt`, crypto.randomUUID());
  return home.run(["git", "commit", "-qam", "Change"], { cwd });
};

for (const [name, arrange] of Object.entries(layouts)) {
  Deno.test(`install git checks commits beside ${name}, and uninstall restores it`, async () => {
    using home = new Home();
    const cwd = home.repository();
    arrange(home, cwd);
    home.git(cwd, "add", "-A");
    home.git(cwd, "commit", "-qm", "Hooks", "--no-verify", "--allow-empty");
    const snapshot = () =>
      ["config", "hooks/pre-commit"].map((file) => home.has(`app/.git/${file}`) && home.read(`app/.git/${file}`));
    const before = snapshot();

    await home.ok(["install", "git"], { cwd });
    assert.match((await home.ok(["install", "git"], { cwd })).stdout, /pre-commit: nothing to change/);
    assert.equal(home.git(cwd, "status", "--porcelain"), "");
    assert.equal((await commit(home, cwd)).code, 0);
    assert.equal(home.read("log"), "pre-commit\ncommit-msg\n");

    await home.ok(LOCK, { cwd });
    const refused = await commit(home, cwd);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /migrating/);

    await home.ok(["uninstall", "git"], { cwd });
    assert.deepEqual(snapshot(), before);
    assert.equal((await commit(home, cwd)).code, 0);
  });
}

Deno.test("The check covers linked worktrees, and lets a commit through when project-lock is broken", async () => {
  using home = new Home();
  const root = home.repository();
  const cwd = home.path("linked");
  home.git(root, "worktree", "add", "-q", cwd);
  await home.ok(["install", "git"], { cwd: root });
  await home.ok(LOCK, { cwd });
  assert.equal((await commit(home, cwd)).code, 1);
  assert.equal((await commit(home, root)).code, 0);
  home.write(".local/share/project-lock/cli.mjs", "throw new Error()");
  assert.equal((await commit(home, cwd)).code, 0);
  await home.ok(["uninstall"], { cwd });
  assert.ok(!home.has("app/.git/hooks/pre-commit"));
});

Deno.test("Their hooks keep their say after core.hooksPath changes and after the repository moves", async () => {
  using home = new Home();
  const cwd = home.repository();
  home.git(cwd, "config", "core.hooksPath", "old");
  await home.ok(["install", "git"], { cwd });
  script(home, "app/new/pre-commit", "#!/bin/sh\necho theirs >&2; exit 1\n");
  home.git(cwd, "config", "core.hooksPath", "new");
  assert.match(home.git(cwd, "rev-parse", "--git-path", "hooks"), /project-lock-hooks$/);
  assert.equal((await commit(home, cwd)).stderr, "theirs\n");
  Deno.renameSync(cwd, home.path("moved"));
  const { code, stderr } = await commit(home, home.path("moved"));
  assert.deepEqual([code, stderr], [1, "theirs\n"]);
});
