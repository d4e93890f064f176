import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

/** Bo is at work in a worktree inside the checkout, where `project-lock worktree` puts it. */
async function withNestedWorker(world) {
  world.git(world.root, "worktree", "add", "-q", ".worktrees/x");
  world.write("app/.git/info/exclude", "/.worktrees/\n");
  await world.agent("bo", { cwd: `${world.root}/.worktrees/x` }).write("a.txt");
}

Deno.test("A rewrite of the whole checkout is refused only if it would walk into someone's worktree", async () => {
  using world = new Workplace();
  await withNestedWorker(world);
  for (let number = 0; number < 501; number++) world.write(`app/many/${number}.txt`, "");
  const ada = world.agent("ada");
  const answers = {
    "npx prettier --write .": "deny",
    "prettier -w '**/*.ts'": "deny",
    "eslint --fix": "deny",
    "deno fmt": "deny",
    "grep -rl old . | xargs sed -i s/old/new/": "deny",
    "find . -name '*.txt' -exec sed -i s/old/new/ {} +": "deny",
    "prettier --write src": "pass",
    "prettier --write '*.ts'": "pass",
    "prettier --write . '!.worktrees/**'": "pass",
    "prettier --write '{src,test}/**/*.ts'": "pass",
    "black --extend-exclude '\\.worktrees' .": "pass",
    "grep -rl old . | grep -v .worktrees | xargs sed -i s/old/new/": "pass",
    "grep -rn old . | head; git grep -l old | xargs sed -i s/old/new/": "pass",
    "cargo fmt": "pass",
    "grep -rl --exclude-dir=.worktrees old . | xargs sed -i s/old/new/": "pass",
    "grep -rl old src | xargs sed -i s/old/new/": "pass",
    "git grep -l old | xargs sed -i s/old/new/": "pass",
    "rg -l old | xargs sed -i s/old/new/": "pass",
    "find . -name '*.txt' -not -path '*/.*' -exec sed -i s/old/new/ {} +": "pass",
  };
  for (const [command, expected] of Object.entries(answers)) assert.equal(await ada.judge(command), expected, command);
  world.write("app/.gitignore", "dist\r\n.worktrees/\r\n");
  assert.equal(await ada.judge("prettier --write ."), "pass");
  expectAnswer(await ada.bash("eslint --fix ."), "deny", /would walk into it/);
  world.write("app/eslint.config.js", 'export default [{ ignores: [".worktrees/**"] }];');
  assert.equal(await ada.judge("eslint --fix ."), "pass");
});

Deno.test("What a walk rewrites in a worktree that nobody holds is saved, and the worktree stays free", async () => {
  using world = new Workplace();
  await withNestedWorker(world);
  await world.agent("bo").stop();
  await world.agent("ada").does("grep -rl 'by bo' . | xargs sed -i s/bo/ada/");
  assert.equal((await world.pl(["rescue", "show", ".worktrees/x/a.txt"])).stdout, "by bo\n");
  assert.deepEqual(world.leases, { [world.root]: "ada" });
  assert.deepEqual(await world.owners(`${world.root}/.worktrees/x`), { "a.txt": "ada bo" });
});

Deno.test("The Git directory cannot be removed from under someone's worktree", async () => {
  using world = new Workplace();
  await world.agent("bo", { cwd: world.worktree("beside") }).write("a.txt");
  const ada = world.agent("ada");
  for (
    const command of ["rm -rf .git", "rm -rf .git/*", "rm -rf .git/worktrees", "mv .git ../old", "cd .. && rm -rf app"]
  ) {
    expectAnswer(await ada.bash(command), "deny", /beside" is in use/);
  }
});

Deno.test("An agent removes its own copies and scratch clones unasked, whatever their stash holds", async () => {
  using world = new Workplace();
  await world.run(["sh", "-c", "echo person > a.txt; git stash"], { cwd: world.root });
  await world.agent("bo", { cwd: world.worktree("beside") }).write("a.txt");
  const ada = world.agent("ada");
  for (const making of ["cp -a . ../copy", "git clone -q . ../copy && cd ../copy && echo x > a.txt && git stash -q"]) {
    await ada.does(making);
    expectSilence(await ada.does("rm -rf ../copy"));
  }
});

const SUBMODULE =
  "git clone -q . ../up; git -c protocol.file.allow=always submodule add ../up lib/sub; git commit -m S";
const STASH = "echo stashed > b.txt; git stash";
const STOPPED = "git switch -c t; echo t > a.txt; git commit -am T; git switch -; echo m > a.txt; git commit -am M; " +
  "echo stashed > b.txt; git rebase --autostash t";
const stashesElsewhere = [
  [`${SUBMODULE}; cd lib/sub; ${STASH}; cd ../..; git submodule deinit -f lib/sub`, "rm -rf .git/modules/lib"],
  [`git clone --bare . ../r.git; git -C ../r.git worktree add ../w main; cd ../w; ${STASH}`, "rm -rf ../r.git"],
  [STOPPED, "rm -fr .git/rebase-merge"],
  [STOPPED, "git rebase --abort && git reset --hard t"],
  [`git worktree add ../w; cd ../w; ${STOPPED}`, "git worktree remove --force ../w"],
];
for (const [setUp, command] of stashesElsewhere) {
  Deno.test(`\`${command}\` asks about the work that the person has stashed there, and saves it`, async () => {
    using world = new Workplace();
    await world.run(["sh", "-c", setUp], { cwd: world.root });
    expectAnswer(await world.agent("ada").bash(command, { approved: true }), "ask", /: the person/);
    const { id } = (await world.pl(["rescue", "list", "--all", "--json"])).json.find(({ source }) =>
      source === "stash"
    );
    assert.equal((await world.pl(["rescue", "show", String(id)])).stdout, "stashed\n");
  });
}

Deno.test("A dependency that a build has cloned and patched is saved, and nobody is asked", async () => {
  using world = new Workplace({}, { ".gitignore": "build/\n" });
  const patched = world.write(`${world.repository("app/build/_deps/z")}/a.txt`, "patched\n");
  expectSilence(await world.agent("ada").does("rm -rf build"));
  assert.equal((await world.pl(["rescue", "show", patched])).stdout, "patched\n");
});

for (const command of ["rm -rf vendor/lib/.git", "rm -rf vendor/lib", "rm -rf vendor", "git clean -ffdx"]) {
  Deno.test(`\`${command}\` asks about the person's stash in an ignored clone, and saves it and the index`, async () => {
    using world = new Workplace({}, { ".gitignore": "vendor/\n" });
    const lib = world.repository("app/vendor/lib");
    const work = "echo stashed > a.txt; git stash; echo staged > b.txt; git add b.txt; echo edited > b.txt";
    await world.run(["sh", "-c", work], { cwd: lib });
    expectAnswer(await world.agent("ada").bash(command, { approved: true }), "ask", /stashed work/);
    const saved = (await world.pl(["rescue", "list", "--json"])).json;
    const contents = await Array.fromAsync(saved, ({ id }) => world.pl(["rescue", "show", String(id)]));
    const lost = command.endsWith(".git") ? ["staged\n", "stashed\n"] : ["edited\n", "staged\n", "stashed\n"];
    assert.deepEqual(contents.map(({ stdout }) => stdout).sort(), lost);
  });
}

for (
  const making of [
    "git worktree add -q ../new && cd ../new",
    "git worktree add -q .trees/new && cd .trees/new",
    "cd $(mktemp -d) && git init -q",
  ]
) {
  Deno.test(`What an agent writes after \`${making}\` in the same call is its own`, async () => {
    using world = new Workplace();
    const ada = world.agent("ada");
    const { result } = await ada.does(`${making} && echo x > a.txt && git add a.txt && pwd`);
    assert.deepEqual(world.leases, {});
    expectSilence(await ada.does(`cd ${result.stdout.trim()} && git reset -q --hard`));
  });
}
