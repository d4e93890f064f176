import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";
import { entry } from "../support/world.ts";

const tryWrite = (world, session, root = world.root) =>
  world.agent(session).before("Write", { file_path: `${root}/a.txt` }, { faulty: true });

Deno.test("A malformed payload lets the call through with a message, and is logged", async () => {
  using world = new Workplace();
  const tool = (tool_name, tool_input) =>
    JSON.stringify({ session_id: "s", hook_event_name: "PreToolUse", tool_name, tool_input });
  const payloads = [
    ["{", /not valid JSON/],
    ["[1]", /not a JSON object/],
    ['{"session_id":"s"}', /names no event/],
    [tool(7, {}), /names no tool/],
    [tool("Write", { file_path: 7 }), /names no file/],
    [tool("Bash", null), /names no command/],
    [tool("Edit", { file_path: "/a\0b" }), /NUL/],
  ];
  for (const [stdin, message] of payloads) {
    const { code, json, stderr } = await world.run(world.hookCommand, { stdin });
    assert.deepEqual([code, stderr, Object.keys(json)], [0, "", ["systemMessage"]]);
    assert.match(json.systemMessage, message);
  }
  assert.equal(world.sql("SELECT 1 FROM log WHERE action = 'fault'").length, payloads.length);
  for (const stdin of ["", "{}"]) assert.equal((await world.run(world.hookCommand, { stdin })).stdout, "");
});

Deno.test("A payload with a BOM, with no session or with no event name still meets a lock", async () => {
  using world = new Workplace();
  await world.lock("ada");
  const stdin = `\ufeff${JSON.stringify({ tool_name: "Edit", tool_input: { file_path: `${world.root}/a.txt` } })}\r\n`;
  assert.equal((await world.run(world.hookCommand, { stdin })).json.hookSpecificOutput.permissionDecision, "deny");
});

Deno.test("A damaged marker is held against everyone", async () => {
  using world = new Workplace();
  await world.lock("ada");
  world.write("app/.agent-lock/owner.json", "{ cut");
  for (const session of ["ada", "bo"]) {
    expectAnswer(await world.agent(session).write("a.txt"), "deny", /cannot be read/);
  }
});

const breakages = [
  ["corrupt", /corrupt/, true, (world) => world.write("state/store.sqlite3", "junk ".repeat(1000))],
  ["corrupt past its first page", /corrupt/, true, (world) => {
    world.write("state/store.sqlite3", Deno.readFileSync(`${world.state}/store.sqlite3`).fill(7, 4096));
  }],
  ["from a newer release", /newer project-lock/, false, (world) => {
    using database = new DatabaseSync(`${world.state}/store.sqlite3`);
    database.exec("PRAGMA user_version = 99");
  }],
  ["in the place of a file", /cannot be written/, false, (world) => {
    Deno.removeSync(world.state, { recursive: true });
    world.write("state", "");
  }],
  ["deleted", undefined, true, (world) => Deno.removeSync(world.state, { recursive: true })],
];
for (const [condition, message, recovers, damage] of breakages) {
  for (const [name, command] of [["the sandboxed hook"], ["`project-lock hook`", [...entry("cli.ts"), "hook"]]]) {
    Deno.test(`With a store that is ${condition}, ${name} still honours a lock`, async () => {
      using world = new Workplace();
      if (command) Object.defineProperty(world, "hookCommand", { value: command });
      const free = world.repository("free");
      await world.lock("ada");
      damage(world);
      const { warning } = expectAnswer(await tryWrite(world, "bo"), "deny", /"migrating"/);
      assert.match(warning ?? "none", message ?? /^none$/);
      expectSilence(await tryWrite(world, "bo", free));
      expectAnswer(await tryWrite(world, "cy", free), recovers ? "deny" : "pass");
      if (/corrupt/.test(condition)) {
        assert.ok([...Deno.readDirSync(world.state)].some(({ name }) => name.includes(".corrupt-")));
      }
    });
  }
}

Deno.test("A read-only store still shows its leases, and the person is told", async () => {
  using world = new Workplace();
  await world.agent("ada").write("a.txt");
  Object.defineProperty(world, "hookCommand", {
    value: world.hookCommand.filter((word) => !word.startsWith("--allow-write")),
  });
  assert.match(expectAnswer(await tryWrite(world, "bo"), "deny", /session "ada"/).warning, /cannot be written/);
  expectAnswer(await tryWrite(world, "ada"), "pass");
});

Deno.test("A corrupt rescue file is set aside, and the call's content is still saved", async () => {
  using world = new Workplace();
  await world.agent("ada").write("a.txt");
  world.write("state/rescue.sqlite3", "junk ".repeat(1000));
  assert.match((await tryWrite(world, "ada")).warning, /rescue.sqlite3 was corrupt/);
  assert.equal((await world.pl(["rescue", "show", "a.txt"])).stdout, "by ada\n");
});

Deno.test("Symlink loops, devices, unreadable names and a deleted directory are no trouble", async () => {
  using world = new Workplace();
  Deno.symlinkSync("loop", `${world.root}/loop`);
  const ada = world.agent("ada");
  for (
    const path of [
      `${world.root}/loop/x`,
      "/dev/null",
      "/proc/self/x",
      `${world.root}/${"n".repeat(300)}`,
      `${world.root}/a.txt/x`,
    ]
  ) {
    expectAnswer(await ada.before("Write", { file_path: path }), "pass");
  }
  assert.equal(await ada.judge("cd /proc && make > /dev/stderr; rm -rf /sys/x; cp a.txt /dev/shm/a"), "pass");
  Deno.renameSync(world.root, world.path("moved"));
  assert.equal(await ada.judge("git reset --hard; rm -rf src"), "pass");
  expectSilence(await ada.stop());
  expectAnswer(await world.agent("bo").write(world.path("moved/a.txt")), "pass");
});
