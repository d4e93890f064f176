import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { existsSync } from "node:fs";
import { DAY } from "../../lib/duration.ts";
import { entriesWithin, LARGEST_FILE, openRescue, saveRescued } from "../../lib/holds/rescue.ts";
import { expectAnswer, Workplace } from "../support/agent.ts";

const saved = async (world) => (await world.pl(["rescue", "list", "--json"])).json;

Deno.test("All that a discard loses comes back byte for byte, with modes, links and small ignored files", async () => {
  using world = new Workplace({}, { ".gitignore": ".env\nbuild/\n", "a.txt": "a\n" });
  const files = {
    "a.txt": [new Uint8Array([0xef, 0xbb, 0xbf, 13, 10, 0, 255]), 0o644],
    "new dir/run\n.sh": [new TextEncoder().encode("#!/bin/sh\n"), 0o777],
    "empty": [new Uint8Array(), 0o444],
    ".env": [new TextEncoder().encode("KEY=1"), 0o600],
  };
  for (const [name, [bytes, mode]] of Object.entries(files)) Deno.chmodSync(world.write(`app/${name}`, bytes), mode);
  Deno.symlinkSync("nowhere", `${world.root}/link`);
  world.write("app/build/out.o", "regenerated");

  expectAnswer(await world.agent("ada").bash("git reset --hard && git clean -fdx", { approved: true }), "ask");
  assert.equal(existsSync(`${world.root}/.env`), false);
  const restored = await world.pl(["rescue", "restore", "a.txt", "--all"]);
  assert.equal(restored.code, 0, restored.stderr);
  for (const [name, [bytes, mode]] of Object.entries(files)) {
    assert.deepEqual(
      [Deno.readFileSync(`${world.root}/${name}`), Deno.statSync(`${world.root}/${name}`).mode & 0o777],
      [bytes, mode],
    );
  }
  assert.equal(Deno.readLinkSync(`${world.root}/link`), "nowhere");
  assert.equal(existsSync(`${world.root}/build`), false);
  for (const { name } of Deno.readDirSync(world.state)) {
    assert.equal(Deno.statSync(`${world.state}/${name}`).mode & 0o077, 0, name);
  }
});

Deno.test("Each distinct content is saved once, staged content too, and a restore saves what it replaces", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  for (const content of ["one", "two", "one", "staged"]) await ada.write("a.txt", content);
  await ada.does("git add a.txt");
  await ada.write("a.txt", "last");
  await ada.does("git reset --hard");
  const show = async (which) => (await world.pl(["rescue", "show", String(which)])).stdout;
  assert.deepEqual((await Promise.all((await saved(world)).map(({ id }) => show(id)))).sort(), [
    "last",
    "one",
    "staged",
    "two",
  ]);

  world.write("app/a.txt", "the person's");
  await world.pl(["rescue", "restore", "a.txt"]);
  assert.deepEqual([world.read("app/a.txt"), await show("a.txt")], ["last", "the person's"]);
});

Deno.test("A file too large to save is named when the person is asked, and is not replaced by a restore", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await ada.write("a.txt");
  await ada.write("a.txt", "again");
  Deno.truncateSync(`${world.root}/a.txt`, LARGEST_FILE + 1);
  expectAnswer(await ada.bash("git checkout ."), "ask", /1 file could not be saved for rescue: too large/);
  assert.match((await world.pl(["rescue", "restore", "a.txt"])).stderr, /too large/);
  assert.equal((await world.pl(["rescue", "restore", "1", "--to", "copy.txt"])).code, 0);
  assert.equal(world.read("app/copy.txt"), "by ada\n");
});

Deno.test("When a call has more than it can save, the person's file goes before the agent's own", async () => {
  using world = new Workplace();
  world.write("app/zz.txt", "p".repeat(LARGEST_FILE));
  const ada = world.agent("ada");
  await ada.does(`for n in $(seq 16); do truncate -s ${LARGEST_FILE} junk$n; done`);
  expectAnswer(await ada.bash("git clean -fd"), "ask", /1 file could not be saved[^]*junk/);
  assert.ok((await saved(world)).some(({ path }) => path.endsWith("zz.txt")));
});

Deno.test("An agent cannot restore into a checkout that another holds, and bad requests are named", async () => {
  using world = new Workplace();
  for (const content of ["one", "two"]) await world.agent("ada").write("a.txt", content);
  assert.equal((await world.agent("bo").bash("project-lock rescue restore 1")).result.code, 3);
  const mistakes = [
    [["restore"], /Name what/],
    [["show", "9"], /No entry/],
    [["restore", "b.txt"], /Nothing is saved/],
    [["lst"], /list/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await world.pl(["rescue", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal(world.read("app/a.txt"), "two");
});

Deno.test("Saved content is bounded by age and by total size, oldest first", () => {
  using world = new Workplace();
  using rescue = openRescue(world.state);
  const save = (name, day, size) => {
    const file = { at: day * DAY, path: `/${name}`, source: "file", mode: 0, content: name, cause: "", session: null };
    saveRescued(rescue, [{ ...file, bytes: new Uint8Array(size) }], 1 << 20);
    return entriesWithin(rescue).map(({ content }) => content);
  };
  save("stale", 1, 10);
  save("old", 20, 400_000);
  assert.deepEqual(save("recent", 32, 400_000), ["recent", "old"]);
  assert.deepEqual(save("new", 33, 400_000), ["new", "recent"]);
  assert.equal(rescue.all("SELECT 1 FROM contents").length, 2);
});

Deno.test("Content that was saved in format 1 is restored", async () => {
  using world = new Workplace();
  {
    Deno.mkdirSync(world.state);
    using old = new DatabaseSync(`${world.state}/rescue.sqlite3`);
    old.exec(`CREATE TABLE contents (content UNIQUE, bytes);
      CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, at, path, source, mode, size, content, cause, session,
        UNIQUE (content, path, mode));
      CREATE INDEX entries_by_age ON entries (at);
      INSERT INTO contents VALUES ('c0ffee', x'6f6c64');
      PRAGMA user_version = 1`);
    old.prepare("INSERT INTO entries VALUES (1, ?, ?, 'file', 33188, 3, 'c0ffee', 'Write a.txt', 'ada')")
      .run(Date.now(), `${world.root}/a.txt`);
  }
  await world.agent("ada").does("project-lock rescue restore 1");
  assert.equal(world.read("app/a.txt"), "old");
});
