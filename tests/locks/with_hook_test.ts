/** Where the commands and the hook must agree. @module */

import assert from "node:assert/strict";
import { hasTmux, Terminal } from "../commands/terminal.ts";
import { entry } from "../support/world.ts";
import { as, expectCode, Project, TERMS } from "./support.ts";

const ACQUIRE = `project-lock acquire ${TERMS.join(" ")}`;
const GEMINI = { env: { GEMINI_CLI: "1" } };

class Hooked extends Project {
  /** Whether the hook lets the call through. */
  async allows(session_id, hook_event_name, tool_name, tool_input, env = {}) {
    const call = { session_id, hook_event_name, tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    const stdin = JSON.stringify({ ...call, cwd: this.root, transcript_path: this.path("transcript") });
    const { stdout } = expectCode(await this.run(entry("hook.ts"), { stdin, env, cwd: this.root }), 0);
    return !stdout.includes('"deny"');
  }

  allowsWrite(session, env) {
    return this.allows(session, "PreToolUse", "Write", { file_path: `${this.root}/${session}`, content: "" }, env);
  }

  geminiRuns(session, command) {
    return this.allows(session, "BeforeTool", "run_shell_command", { command }, { GEMINI_SESSION_ID: session });
  }
}

Deno.test("a Gemini shell, which names no session, is known by the call that the hook saw", async () => {
  using world = new Hooked();
  await world.geminiRuns("g1", ACQUIRE);
  await world.geminiRuns("g2", "project-lock release");
  expectCode(await world.pl(["acquire", ...TERMS], GEMINI), 0);
  assert.equal(world.record.session, "g1");
  expectCode(await world.pl(["release"], GEMINI), 3, /not by this session/);
});

Deno.test("a client started from another's shell is not taken for the outer one", async () => {
  using world = new Hooked();
  await world.allows("inner", "PreToolUse", "Bash", { command: ACQUIRE });
  expectCode(await world.pl(["acquire", ...TERMS], { env: { CODEX_SESSION_ID: "outer", ...as("inner").env } }), 0);
  assert.equal(world.record.session, "inner");
});

Deno.test("a lock taken without the store is listed, even if a list came just before it", async () => {
  using world = new Hooked();
  await world.allows("ada", "PreToolUse", "Bash", { command: ACQUIRE });
  assert.deepEqual((await world.pl(["list", "--json"])).json, []);
  const lock = world.plant({ session: "ada" });
  assert.partialDeepStrictEqual((await world.pl(["list", "--json"])).json, [{ lock }]);
});

Deno.test("the hook honours a lock whose marker is gone, and lets in whoever inherits its id", async () => {
  using world = new Hooked();
  const { lock_id } = await world.lock();
  world.git(world.root, "clean", "-fdx");
  assert.equal(await world.allowsWrite("bo"), false);
  assert.equal(await world.allowsWrite("ada", { PROJECT_LOCK_ID: lock_id }), true);
  assert.equal(await world.allowsWrite("bo", { PROJECT_LOCK_ID: lock_id }), false);
});

Deno.test("check counts uncommitted changes by owner while a session that wrote there is open", async () => {
  using world = new Hooked();
  assert.ok(await world.allows("ada", "PreToolUse", "Write", { file_path: `${world.root}/a.txt`, content: "new\n" }));
  world.write("app/a.txt", "new\n");
  assert.match((await world.pl(["check"])).stdout, /changes: {2}1 file by .*ada.*\n$/);
  world.write("app/b.txt", "by hand\n");
  const { stdout } = expectCode(await world.pl(["check"]), 3);
  assert.match(stdout, /changes: {2}1 file by .*ada.*\n {2}changes: {2}1 file by the person\n/);
  await world.allows("ada", "SessionEnd");
  assert.equal((await world.pl(["check"])).stdout, `FREE  ${world.root}\n`);
});

Deno.test("check says the same on a terminal as in a pipe", { ignore: !hasTmux }, async () => {
  using world = new Terminal();
  world.write("app/b.txt", "by hand\n");
  await using _shell = await world.open(["sh"], 200);
  await world.type("clear; project-lock check; echo status $?", "Enter");
  const [shown] = /^FREE[^]*(?=^status 0)/m.exec(await world.showing(/^status 0/m));
  assert.equal(shown, (await world.pl(["check"])).stdout);
});
