import assert from "node:assert/strict";
import { PROJECT, World } from "../support/world.ts";
import { agreeWithGit, compare, GIT_HAS_REFTABLES, scan, settle, summary } from "./status_support.ts";

function setUp(world, files?) {
  const root = world.repository("app", files);
  settle(world, root);
  return {
    root,
    git: (...args) => world.git(root, ...args),
    write: (path, content = "changed\n") => world.write(`app/${path}`, content),
    sh: async (script) => assert.equal((await world.run(["sh", "-ec", script], { cwd: root })).code, 0, script),
  };
}

const SUBMODULE =
  `git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib m; git commit -qm m`;
const SPARSE = `mkdir -p far/deep; echo d >far/deep/d; echo e >far/e; git add -A; git commit -qm far`;

const cases = [
  ["a clean tree", "true", {}],
  ["a touched file", "touch a.txt", {}],
  ["an edit that keeps size and time", "cp -p a.txt t; echo z >t; touch -r a.txt t; mv t a.txt", {
    "a.txt": "unstaged",
  }],
  ["an edit right after staging", "echo y >a.txt; git add a.txt; echo z >a.txt", { "a.txt": "staged unstaged" }],
  ["a file emptied right after staging", "echo y >a.txt; git add a.txt; : >a.txt", { "a.txt": "staged unstaged" }],
  ["a rename", "git mv a.txt z.txt", { "a.txt": "staged", "z.txt": "staged" }],
  ["a file taken out of the index", "git rm -q --cached a.txt", { "a.txt": "staged untracked" }],
  ["an intent to add", ": >n; git add -N n", { n: "unstaged" }],
  ["a soft reset", "echo z >a.txt; git commit -qam z; git reset -q --soft HEAD~", { "a.txt": "staged" }],
  ["a detached HEAD", "git checkout -q --detach; git rm -q b.txt", { "b.txt": "staged" }],
  ["an index without stat data", "git read-tree HEAD; echo z >a.txt", { "a.txt": "unstaged" }],
  ["an unborn HEAD", "rm -rf .git src; git init -q; git add a.txt", { "a.txt": "staged", "b.txt": "untracked" }],
  ["no index", "rm -r .git/index src b.txt", { "a.txt": "staged untracked", "b.txt": "staged", "src/c.txt": "staged" }],
  [
    "a conflict",
    "git switch -qc x; echo x >a.txt; git commit -qam x; git switch -q main; echo y >a.txt; git commit -qam y; ! git merge x",
    { "a.txt": "staged unstaged" },
  ],
  ["assume-unchanged", "git update-index --assume-unchanged a.txt b.txt; echo z >a.txt; rm b.txt", {}],
  ["skip-worktree", "git update-index --skip-worktree a.txt b.txt; echo z >a.txt; rm b.txt", {}],
  ["a mode change", "chmod +x a.txt", { "a.txt": "unstaged" }],
  ["a mode change that does not count", "git config core.fileMode false; chmod +x a.txt", {}],
  [
    "symlinks checked out as files",
    "ln -s a.txt l; git add l; git commit -qm l; git config core.symlinks false; rm l; git checkout l; touch l",
    {},
  ],
  ["a pipe", "mkfifo p; rm a.txt; mkfifo a.txt", { "a.txt": "unstaged" }],
  ["a nested repository", "git clone -q . x/y; mkdir -p z/.git; : >z/f", { "x/y": "untracked", "z/f": "untracked" }],
  ["core.excludesFile", "git config core.excludesFile '~/skip'; echo n >~/skip; : >n", { n: "ignored" }],
  ["a symlinked .gitignore", "echo n >../r; ln -s ../r .gitignore; : >n", {
    ".gitignore": "untracked",
    n: "untracked",
  }],
  ["ignore rules that mind case", "echo n >.git/info/exclude; : >N", { N: "untracked" }],
  ["core.ignoreCase", "git config core.ignoreCase true; echo n >.git/info/exclude; : >N; : >A.TXT", { N: "ignored" }],
  ["an ignored directory", "echo d >.git/info/exclude; mkdir d; : >d/f", {}],
  ["a clean submodule", SUBMODULE, {}],
  ["an edited submodule", `${SUBMODULE}; echo z >m/a.txt`, { m: "unstaged" }],
  ["a submodule with a new file", `${SUBMODULE}; : >m/n`, { m: "unstaged" }],
  ["a submodule at another commit", `${SUBMODULE}; git -C m commit -qm x --allow-empty`, { m: "unstaged" }],
  ["a staged submodule", `${SUBMODULE}; git -C m commit -qm x --allow-empty; git add m`, { m: "staged" }],
  ["a submodule that is not checked out", `${SUBMODULE}; git submodule -q deinit m`, {}],
  ["a removed submodule", `${SUBMODULE}; rm -rf m`, { m: "unstaged" }],
  ...["--no-sparse-index", "--sparse-index"].flatMap((flag) => {
    const sparse = `${SPARSE}; git sparse-checkout set ${flag} src`;
    return [
      [`a checkout made with ${flag}`, sparse, {}],
      [
        `files outside a checkout made with ${flag}`,
        `${sparse}; mkdir -p far/deep; echo z >far/deep/d; echo e >far/e; : >far/n`,
        { "far/deep/d": "unstaged", "far/n": "untracked" },
      ],
      [
        `staged files outside a checkout made with ${flag}`,
        `${SPARSE}; echo z >far/deep/d; git commit -qam z; git sparse-checkout set ${flag} src; git reset --soft HEAD~`,
        { "far/deep/d": "staged" },
      ],
    ];
  }),
];

for (const [name, script, expected] of cases) {
  Deno.test(`scanChanges() agrees with Git on ${name}`, async () => {
    using world = new World();
    const { root, sh } = setUp(world);
    await sh(script);
    assert.deepEqual(await agreeWithGit(world, root), expected);
    await agreeWithGit(world, root, { untracked: false });
  });
}

const CONTENTS = { "t.txt": "a\nb\n", "s/t.txt": "a\nb\n", "s/u v.c": "a\n", "nul.txt": "\0\n", "cr.txt": "a\rb\n" };
const conversions = [
  ["nothing", "false", {}],
  ["core.autocrlf", "true", {}],
  ["core.autocrlf=input", "input", { ".gitattributes": "s/** -text\n" }],
  ["text=auto", "false", { ".gitattributes": "* text=auto\r\n*.c binary\r\n" }],
  ["forced text", "false", { ".gitattributes": '\ufeff*.txt text\n"s/u v.c" eol=crlf\n' }],
  ["nested attributes", "false", { ".gitattributes": "* crlf\n", "s/.gitattributes": "/t.txt !crlf\n" }],
  ["a directory's name", "false", { ".gitattributes": "s text\ns/ text\n/t.* text\n" }],
  ["macros", "false", {
    ".gitattributes": "[attr]dos text eol=crlf\n**/t.txt dos\n",
    ".git/info/attributes": "s/* -text",
  }],
  ["the user's attributes", "false", { "../.config/git/attributes": "*.[b-d] text\n" }],
];

for (const [name, autocrlf, attributes] of conversions) {
  Deno.test(`scanChanges() converts line endings as Git does under ${name}`, async () => {
    using world = new World();
    const { root, git, write } = setUp(world, CONTENTS);
    git("config", "core.autocrlf", autocrlf);
    for (const [path, text] of Object.entries(attributes)) write(path, text);
    for (const [path, text] of Object.entries(CONTENTS)) write(path, text.replaceAll("\n", "\r\n"));
    git("read-tree", "HEAD"); // Forgets the sizes, which would settle it.
    await agreeWithGit(world, root);
  });
}

Deno.test("a file behind a clean filter is clean while its stat data matches, and possibly changed after", async () => {
  using world = new World();
  const { root, sh } = setUp(world);
  await sh("git config filter.up.clean 'tr a-z A-Z'; echo 'f filter=up' >.gitattributes; echo f >f");
  await sh("git add -A; git commit -qm f");
  settle(world, root);
  assert.deepEqual([await scan(world, root), await compare(root, "f")], [[], "same"]);
  await sh("touch f");
  assert.deepEqual([summary(await scan(world, root)), await compare(root, "f")], [{ f: "unstaged" }, "different"]);
});

Deno.test("scanChanges() reads copies, linked worktrees and clones that borrow objects", async () => {
  using world = new World();
  const { sh } = setUp(world, Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`d${n % 7}/${n}`, `${n}\n`])));
  await sh("cp -a . ../copy; git worktree add -q ../linked; git clone -qs . ../one; git clone -qs ../one ../two");
  for (const name of ["copy", "linked", "two"]) {
    await sh(`cd ../${name}; echo x >d0/0; git rm -q d1/1`);
    assert.deepEqual(await agreeWithGit(world, world.path(name)), { "d0/0": "unstaged", "d1/1": "staged" });
  }
});

Deno.test("scanChanges() marks deleted files, nested repositories and untracked directories", async () => {
  using world = new World();
  const { root, git, sh } = setUp(world);
  await sh(`${SUBMODULE}; : >m/n; git clone -q . x; git rm -q a.txt; rm b.txt; mkdir b.txt .agent-lock`);
  await sh(": >b.txt/n; : >.agent-lock/owner.json; echo z >src/c.txt; git add src; rm src/c.txt; : >src/n");
  const staged = { oid: git("rev-parse", ":src/c.txt"), mode: 0o100644 };
  assert.deepEqual((await scan(world, root)).map(({ stagedAt: _, ...change }) => change), [
    { path: "a.txt", layers: ["staged"], deleted: true },
    { path: "b.txt", layers: ["unstaged"], deleted: true, indexed: git("rev-parse", ":b.txt") },
    { path: "b.txt/n", layers: ["untracked"], deleted: false, inUntrackedDirectory: true },
    { path: "m", layers: ["unstaged"], deleted: false, indexed: git("rev-parse", ":m"), nested: true },
    { path: "src/c.txt", layers: ["staged", "unstaged"], deleted: true, indexed: staged.oid, staged },
    { path: "src/n", layers: ["untracked"], deleted: false },
    { path: "x", layers: ["untracked"], deleted: false, nested: true, inUntrackedDirectory: true },
  ]);
});

Deno.test("files that Git is told not to look at can still be compared", async () => {
  using world = new World();
  const { root, sh } = setUp(world);
  await sh(`${SPARSE}; git sparse-checkout set --sparse-index src; git update-index --assume-unchanged a.txt b.txt`);
  await sh("echo z >a.txt; mkdir far; echo z >far/e");
  const found = await Promise.all(
    ["a.txt", "b.txt", "far/e", "far/deep/d", "far/n"].map((path) => compare(root, path)),
  );
  assert.deepEqual(found, ["different", "same", "different", "same", "untracked"]);
  const changes = await scan(world, root, { assumedUnchanged: true });
  assert.deepEqual(summary(changes), { "a.txt": "unstaged", "far/e": "unstaged" });
});

Deno.test("a quick scan reads no object until something is staged", async () => {
  using world = new World();
  const { root, sh } = setUp(world);
  await sh("mv .git/objects ..");
  assert.deepEqual(await scan(world, root, { quick: true }), []);
  await sh("mv ../objects .git; git rm -q a.txt");
  assert.deepEqual(summary(await scan(world, root, { quick: true })), { "a.txt": "staged" });
});

for (const format of ["sha1", "sha256"]) {
  Deno.test(`scanChanges() finds HEAD in a ${format} reftable`, { ignore: !GIT_HAS_REFTABLES }, async () => {
    using world = new World();
    Object.assign(world.env, { GIT_DEFAULT_REF_FORMAT: "reftable", GIT_DEFAULT_HASH: format });
    const { root, sh } = setUp(world);
    await sh("git tag -am t t; seq -f 'create refs/heads/b%g HEAD' 900 | git update-ref --stdin; git pack-refs --all");
    await sh("git branch -qD b1; git worktree add -q ../linked b899; git rm -q a.txt; git -C ../linked rm -q b.txt");
    assert.deepEqual(await agreeWithGit(world, root), { "a.txt": "staged" });
    assert.deepEqual(await agreeWithGit(world, world.path("linked")), { "b.txt": "staged" });
    await sh("git commit -qm x; git checkout -q --detach");
    assert.deepEqual(await agreeWithGit(world, root), {});
  });
}

Deno.test("with read access alone, a directory that is closed counts as possibly changed", async () => {
  using world = new World();
  const { root, write } = setUp(world);
  write("a.txt", "z\n");
  write("new/n");
  const script = world.write(
    "scan.ts",
    `import { checkoutAt } from "${PROJECT}/lib/checkout/repository.ts";
     import { scanChanges } from "${PROJECT}/lib/checkout/status/scan.ts";
     console.log(JSON.stringify(await scanChanges(checkoutAt("${root}"))));`,
  );
  const flags = ["--allow-read", "--allow-env", `--deny-read=${root}/src,${root}/new`, `--config=${PROJECT}/deno.json`];
  const { json } = await world.run([Deno.execPath(), "run", ...flags, script]);
  assert.deepEqual(summary(json), { "a.txt": "unstaged", new: "untracked", src: "untracked", "src/c.txt": "unstaged" });
  assert.ok(json.every(({ deleted }) => !deleted));
});
