/**
 * Each parser that we wrote. An entry prepares sound samples in a repository and gives a function that feeds the
 * parser one unsound input. That throws only if the parser misbehaves.
 *
 * @module
 */

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { Commits } from "../../../lib/checkout/commits.ts";
import { readGitConfig } from "../../../lib/checkout/config.ts";
import { readHead } from "../../../lib/checkout/refs.ts";
import { checkoutAt } from "../../../lib/checkout/repository.ts";
import { readStash } from "../../../lib/checkout/stash.ts";
import { compareWithIndex } from "../../../lib/checkout/status/file.ts";
import { globMatcher, pathGlobMatcher } from "../../../lib/checkout/status/glob.ts";
import { scanChanges } from "../../../lib/checkout/status/scan.ts";
import { acquire, check } from "../../../lib/api/locks.ts";
import { parseInvocation } from "../../../lib/commands/parse.ts";
import { COMMANDS } from "../../../lib/commands/table.ts";
import { parseDuration } from "../../../lib/duration.ts";
import { ProjectLockError } from "../../../lib/errors.ts";
import { lstat } from "../../../lib/files.ts";
import { adapterFor } from "../../../lib/harness/detect.ts";
import { readEvent } from "../../../lib/harness/event.ts";
import { openRescue } from "../../../lib/holds/rescue.ts";
import { openStore } from "../../../lib/holds/store.ts";
import { respond } from "../../../lib/hook/respond.ts";
import { loadSettings } from "../../../lib/settings.ts";
import { patchEffects } from "../../../lib/shell/patch.ts";
import { newRecord, parseRecord } from "../../../lib/tasks/record.ts";
import { PROJECT } from "../../support/world.ts";
import { bytesOf, mutateBytes, mutateJson, mutateText } from "./mutate.ts";

const same = (bytes) => bytes;

/** Damages one of the files that match `pattern` for the time of one `read`. */
function damaging(world, pattern, read, { unpack = same, pack = same } = {}) {
  const paths = globSync(world.path("app", pattern)).sort();
  assert.ok(paths.length, pattern);
  for (const path of paths) Deno.chmodSync(path, 0o644);
  return async (random, show) => {
    const path = random.pick(paths);
    const sound = Deno.readFileSync(path);
    Deno.writeFileSync(path, pack(show(mutateBytes(unpack(sound), random))));
    await read(checkoutAt(world.path("app")));
    Deno.writeFileSync(path, sound);
  };
}

/** Gives the repository a history with deltas, a stash entry, and a change in each layer. */
function withHistory(world, ...commands) {
  const git = (words) => world.git(world.path("app"), ...words.split(" "));
  for (const version of [1, 2, 3]) {
    world.write("app/src/c.txt", `${"line\n".repeat(200)}${version}\n`);
    git(version < 3 ? "commit -qam More" : "stash -q");
  }
  git("rm -q b.txt");
  commands.forEach(git);
  world.write("app/a.txt", "changed\n");
}

/** However Git's files are damaged, the changed file must not pass for unchanged. */
async function scanFindsTheChange(checkout) {
  assert.ok((await scanChanges(checkout)).some(({ path }) => path === "a.txt" || path === ""), "a.txt is not listed");
  assert.notEqual((await compareWithIndex(checkout, "a.txt", lstat(`${checkout.root}/a.txt`))).state, "same");
}

async function readObjects(checkout) {
  await scanFindsTheChange(checkout);
  using commits = new Commits(checkout);
  commits.stashed(readStash(checkout.commonDir)[0].commit);
}

function index(...commands) {
  return (world) => {
    withHistory(world, ...commands);
    // Damage can make a sound entry that says something else, such as "do not look at this file".
    return damaging(
      world,
      ".git/*index*",
      (checkout) => scanChanges(checkout).then(() => compareWithIndex(checkout, "a.txt")),
    );
  };
}

function gitFile(path, content, read) {
  return (world) => {
    world.write(`app/${path}`, content);
    world.write("app/a.txt", "changed\r\n");
    world.write("app/src/deep/new.log", "");
    return damaging(world, path, read);
  };
}

/** `read` may reject a text, but only with a message of its own. */
function texts(samples, read) {
  return (world) => (random, show) => {
    try {
      read(show(mutateText(random.pick(samples), random)), world);
    } catch (error) {
      if (!(error instanceof ProjectLockError)) throw error;
    }
  };
}

/** One block with a symbolic HEAD and a branch. Git makes these only from 2.45 on. */
function reftable() {
  const record = (name, type, value) => [0, name.length << 3 | type, ...bytesOf(name), 0, ...value];
  const records = [...record("HEAD", 3, [6, ...bytesOf("refs/m")]), ...record("refs/m", 1, Array(20).fill(0xab))];
  const header = [...bytesOf("REFT"), 1, ...Array(19).fill(0)];
  return new Uint8Array([...header, ...bytesOf("r"), 0, 0, 33 + records.length, ...records, 0, 0, 28, 0, 1, ...header]);
}

const CONFIG = `[core]\n\tautocrlf = "in"put ; why\n\tbare\n[includeIf "gitdir:**/a*/[a-z]*/"]\n\tpath = more\\\n.cfg
[include]\n\tpath = config\n[includeIf "onbranch:m*/**"]\n\tpath = ~/x\n`;
const PATCH = "*** Begin Patch\n*** Update File: a.txt\n*** Move to: src/../z\n@@\n-a\n*** Delete File: b.txt\n*** End";
const SETTINGS = { enforce: "deny", claim: "files", guard: true, leaseTtl: "3m", readOnly: ["just status"] };

export const PARSERS = {
  "the index": index(),
  "an index of version 4": index("update-index --index-version 4"),
  "a split index": index("update-index --split-index", "rm -q --cached src/c.txt"),
  "packs"(world) {
    withHistory(world, "gc -q");
    return damaging(world, ".git/objects/pack/*.{idx,pack}", readObjects);
  },
  "loose objects"(world) {
    withHistory(world);
    return damaging(world, ".git/objects/??/*", readObjects, { unpack: inflateSync, pack: deflateSync });
  },
  "a reftable"(world) {
    world.write("app/.git/HEAD", "ref: refs/heads/.invalid\n");
    world.write("app/.git/reftable/tables.list", "1.ref\n");
    world.write("app/.git/reftable/1.ref", reftable());
    world.write("app/a.txt", "changed\n");
    assert.equal(readHead(checkoutAt(world.path("app"))).commit, "ab".repeat(20));
    return damaging(world, ".git/reftable/*", scanFindsTheChange);
  },
  "the stash's reflog"(world) {
    withHistory(world);
    return damaging(world, ".git/logs/refs/stash", ({ commonDir }) => readStash(commonDir));
  },
  "Git's config": gitFile(".git/config", CONFIG, (checkout) => (readGitConfig(checkout), scanFindsTheChange(checkout))),
  "attributes": gitFile("src/.gitattributes", '[attr]t text\n*.txt t eol=crlf\n"a b"/** -text\n', scanFindsTheChange),
  "ignore rules": gitFile("src/.gitignore", "*.log\n!/deep/**/n[a-z]w.*\n\\#x \n", scanFindsTheChange),
  "globs": texts(["src/**/*.[ch]", "[![:alpha:]-]\\*?", "*a*a*b"], (glob) => {
    for (const matcher of [globMatcher, pathGlobMatcher]) matcher(glob, true)(`src/${"a".repeat(100)}/é.c`);
  }),
  "patches": texts([PATCH], (patch, world) => patchEffects(patch, world.path("app"))),
  "durations": texts(["1h30m", " 2.5 d", "90s"], (text) => assert.ok(parseDuration(text) <= 365 * 864e5)),
  "task locks": texts(
    [newRecord("7", { email: "a@b", anchor: { processes: [], session: "s" }, token: 3, reason: "it's #1" }).text],
    (text) => assert.equal(typeof parseRecord("7", "t7", text).email, "string"),
  ),
  async "command lines"() {
    const commands = await Promise.all(Object.values(COMMANDS).map(async (load) => (await load()).command));
    const lines = [". --reason=x --duration 5m --wait 1h30m --json -- make", "list --limit 3 --strategy wait"];
    return texts(lines, (line) => {
      const words = line.split(" ");
      parseInvocation(commands[line.length % commands.length], words);
    })();
  },
  "settings": (world) => (random, show) => {
    const text = JSON.stringify(mutateJson(SETTINGS, random));
    world.write("app/.project-lock.json", show(random.below(2) ? text : mutateText(text, random)));
    assert.ok(loadSettings(world.path("app")).leaseTtl > 0);
  },
  async "owner.json"(world) {
    const { record } = await acquire(world.path("app"), { reason: "why", duration: "5m", session: "ada", ownerPid: 1 });
    return async (random, show) => {
      const text = JSON.stringify(random.below(2) ? { ...record, ...mutateJson(record, random) } : record);
      world.write("app/.agent-lock/owner.json", show(random.below(3) ? text : mutateText(text, random)));
      assert.ok(check(world.path("app")).locked);
      const call = { session_id: "bo", cwd: world.path("app"), tool_name: "Write", tool_input: { file_path: "a.txt" } };
      assert.equal((await answer(call)).objection.decision, "deny");
    };
  },
  "payloads"(world) {
    const payloads = globSync(`${PROJECT}/tests/fixtures/payloads/*.json`).sort()
      .flatMap((path) => Object.values(JSON.parse(Deno.readTextFileSync(path).replaceAll("/home/dev", world.home))));
    return (random, show) => {
      const payload = { ...mutateJson(random.pick(payloads), random) };
      show(JSON.stringify(payload));
      return answer(payload).catch((error) =>
        assert.match(error.message, /^The (payload|path|".*" call) |NUL|Cannot convert object/s, error)
      );
    };
  },
};

async function answer(payload) {
  using store = openStore();
  using rescue = openRescue();
  const adapter = adapterFor(payload);
  const event = readEvent(adapter, payload);
  return event && await respond(store, event, { adapter, openRescue: () => rescue });
}
