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
    "cargo fmt": "pass",
    "grep -rl --exclude-dir=.worktrees old . | xargs sed -i s/old/new/": "pass",
    "grep -rl old src | xargs sed -i s/old/new/": "pass",
    "git grep -l old | xargs sed -i s/old/new/": "pass",
    "rg -l old | xargs sed -i s/old/new/": "pass",
    "find . -name '*.txt' -not -path '*/.*' -exec sed -i s/old/new/ {} +": "pass",
  };
  for (const [command, expected] of Object.entries(answers)) assert.equal(await ada.judge(command), expected, command);
  world.write("app/.prettierignore", "dist\r\n.worktrees/\r\n");
  assert.equal(await ada.judge("prettier --write ."), "pass");
});

Deno.test("What a walk rewrites in a worktree that nobody holds is saved, and the worktree stays free", async () => {
  using world = new Workplace();
  await withNestedWorker(world);
  await world.agent("bo").stop();
  await world.agent("ada").does("grep -rl 'by bo' . | xargs sed -i s/bo/ada/");
  assert.equal((await world.pl(["rescue", "show", ".worktrees/x/a.txt"])).stdout, "by bo\n");
  assert.deepEqual(world.leases, { [world.root]: "ada" });
});

Deno.test("The Git directory cannot be removed from under someone's worktree", async () => {
  using world = new Workplace();
  await world.agent("bo", { cwd: world.worktree("beside") }).write("a.txt");
  const ada = world.agent("ada");
  for (const command of ["rm -rf .git", "rm -rf .git/worktrees", "mv .git ../old", "cd .. && rm -rf app"]) {
    expectAnswer(await ada.bash(command), "deny", /beside" is in use/);
  }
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
