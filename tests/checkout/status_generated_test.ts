import assert from "node:assert/strict";
import { dirname } from "node:path";
import { lstat } from "../../lib/files.ts";
import { World } from "../support/world.ts";
import { agreeWithGit, compare, random, scan, seeds, settle } from "./status_support.ts";

const DIRECTORIES = ["a", "a.b", "a-b", "build", "Build", "dócs", "x y", "[id]", "s*r", "#h", "!n"];
const FILES = [
  "a",
  "a0",
  "f.txt",
  "F.TXT",
  "g.log",
  ".env",
  "日本語.md",
  "build",
  "new\nline",
  "\ufeffbom",
  "😀",
  "...",
];
const RULES = [
  ...["*.log", "!g.log", "build/", "!build/", "/build", "a", "!a", "a/*", "!a/f.txt", "**/a0", "a/**", "a/**/f.txt"],
  ...[
    "*",
    "!*/",
    "!*.txt",
    ".env  ",
    "\\#h",
    "\\!n",
    "[a-f].txt",
    "[!a-f].*",
    "?0",
    "x\\ y/",
    "\\[id\\]/",
    "# a",
    "dócs",
  ],
  ...["**", "*/", "/*", "**/", "/", "!", "*/a", "/**/a", "a*/"],
];

const layouts = {
  "a version 2 index and loose objects": {},
  "a version 4 index and packs": { config: { "index.version": 4, "index.threads": 3 }, pack: true },
  "a split index": { config: { "core.splitIndex": true, "splitIndex.maxPercentChange": 100 } },
  "a split version 4 index": { config: { "core.splitIndex": true, "index.version": 4 } },
  "SHA-256 and an untracked cache": { init: ["--object-format=sha256"], config: { "core.untrackedCache": true } },
  "SHA-256, packs and no file modes": {
    init: ["--object-format=sha256"],
    config: { "core.fileMode": false },
    pack: true,
  },
};

function generator(world, root, { below, pick }) {
  const anyPath = () => [...Array.from({ length: below(4) }, () => pick(DIRECTORIES)), pick(FILES)].join("/");
  const git = (...args) => world.git(root, "--literal-pathspecs", ...args);
  const remove = (path) => lstat(path) && Deno.removeSync(path, { recursive: true });
  const clear = (path) => {
    const names = path.split("/");
    for (let depth = 1; depth < names.length; depth++) {
      const above = [root, ...names.slice(0, depth)].join("/");
      if (!lstat(above)?.isDirectory) remove(above);
    }
    remove(`${root}/${path}`);
    Deno.mkdirSync(dirname(`${root}/${path}`), { recursive: true });
    return `${root}/${path}`;
  };
  const write = (path, text = pick(["", "one\n", "two\n", "three\n"])) => (world.write(clear(path), text), path);
  const rules = () => Array.from({ length: 1 + below(4) }, () => pick(RULES)).join(pick(["\n", "\r\n"]));
  const steps = [
    () => write(anyPath()),
    () => write(`${dirname(anyPath())}/.gitignore`, rules()),
    (old) => write(old),
    (old) => write(`${old}/inside`),
    (old) => clear(old),
    (old) => dirname(old) === "." || clear(dirname(old)),
    (old) => Deno.chmodSync(`${root}/${write(old, "one\n")}`, 0o755),
    (old) => Deno.symlinkSync(pick(["one\n", "."]), clear(old)),
    (old) => dirname(old) === "." || Deno.symlinkSync(pick(["nowhere", "."]), clear(dirname(old))),
    (old) => git("add", "-f", write(old)),
    () => git("add", "-f", write(anyPath())),
    () => git("add", "-fN", write(`${dirname(anyPath())}/intended`)),
    (old) => git("update-index", "--force-remove", old),
  ];
  return { anyPath, write, rules, step: (tracked) => pick(steps)(pick(tracked)) };
}

for (const [position, [name, { init = [], config = {}, pack }]] of Object.entries(layouts).entries()) {
  Deno.test(`scanChanges() and compareWithIndex() agree with Git on generated repositories with ${name}`, async () => {
    for (const seed of seeds(3)) {
      using world = new World();
      const root = world.path("app");
      const chance = random(seed * 10 + position);
      const { anyPath, write, rules, step } = generator(world, root, chance);
      world.git(world.home, "init", "-q", ...init, root);
      for (const [key, value] of Object.entries(config)) world.git(root, "config", key, String(value));
      for (let count = 0; count < 120; count++) write(anyPath());
      world.git(root, "add", "-A");
      world.git(root, "commit", "-qm", "Start");
      if (pack) world.git(root, "gc", "-q");
      if (seed % 3) settle(world, root);
      if (seed % 2) world.write(chance.pick([".config/git/ignore", "app/.git/info/exclude"]), rules());
      const listed = (...args) => world.git(root, ...args, "-z").split("\0").filter(Boolean);
      const tracked = listed("ls-files");

      for (const round of [1, 2]) {
        for (let count = 0; count < 20; count++) step(tracked);
        await agreeWithGit(world, root, { message: `seed ${seed}, round ${round}` });
      }
      const changes = await agreeWithGit(world, root, { untracked: false, message: `seed ${seed}` });

      const indexed = new Set(listed("ls-files"));
      for (const path of [...indexed, ...tracked, anyPath(), "\x01", "\u{10ffff}"]) {
        const parent = dirname(`${root}/${path}`);
        // Callers resolve symlinks above the file first.
        if (lstat(`${parent}/.`) && Deno.realPathSync(parent) !== parent) continue;
        const expected = !indexed.has(path) ? "untracked" : changes[path]?.includes("unstaged") ? "different" : "same";
        assert.equal(await compare(root, path), expected, `seed ${seed}: ${path}`);
      }

      const all = await scan(world, root, { ignored: true });
      const within = [chance.pick(DIRECTORIES), chance.pick(all).path, dirname(chance.pick(all).path)];
      const inside = all.filter(({ path }) => within.some((part) => `${path}/`.startsWith(`${part}/`)));
      assert.deepEqual(await scan(world, root, { ignored: true, within }), inside);
    }
  });
}
