/** Gemini and Copilot wait for every hook, so the command after a call detaches itself. @module */

import assert from "node:assert/strict";
import { openStore } from "../../lib/holds/store.ts";
import { Home, which } from "../install/support.ts";

const CLIENTS = {
  gemini: {
    commands: (home) => {
      const { BeforeTool, AfterTool } = JSON.parse(home.read(".gemini/settings.json")).hooks;
      return [BeforeTool, AfterTool].map(([{ hooks }]) => hooks[0].command);
    },
    write: (cwd, file_path, content, session_id = "one") => (
      { session_id, cwd, timestamp: new Date(), tool_name: "write_file", tool_input: { file_path, content } }
    ),
  },
  copilot: {
    commands: (home) => {
      const { preToolUse, postToolUse } = JSON.parse(home.read(".copilot/hooks/project-lock.json")).hooks;
      return [preToolUse, postToolUse].map(([{ bash }]) => bash);
    },
    write: (cwd, path, file_text) => (
      { sessionId: "one", cwd, timestamp: Date.now(), toolName: "create", toolArgs: { path, file_text } }
    ),
  },
};

async function setUp(client) {
  const home = new Home();
  await home.ok(["install", client]);
  const [before, after] = CLIENTS[client].commands(home);
  const query = (sql) => {
    using store = openStore(home.state);
    return store.all(sql).map((row) => Object.values(row)[0]);
  };
  const openCalls = () => query("SELECT key FROM calls WHERE ended_at IS NULL");
  return Object.assign(home, { before, after, query, openCalls, root: home.repository() });
}

for (const [client, { write }] of Object.entries(CLIENTS)) {
  Deno.test(`After a call, the command of ${client} returns while the hook is still at work`, async () => {
    using home = await setUp(client);
    const call = () => write(home.root, "a.txt", "$(x) '%s\\\n".repeat(100_000));
    for (const shell of ["sh", "bash"].map(which).filter(Boolean)) {
      await home.runHook(home.before, call());
      const parents = home.query("SELECT parent_pid FROM sessions");
      {
        using store = openStore(home.state);
        store.exec("BEGIN IMMEDIATE");
        const { code, stdout, stderr } = await home.run([shell, "-c", home.after], { stdin: JSON.stringify(call()) });
        assert.deepEqual([code, stdout, stderr], [0, "", ""]);
        assert.deepEqual(home.openCalls(), ["a.txt"]);
      }
      while (home.openCalls().length) {
        assert.deepEqual(home.query("SELECT detail FROM log WHERE action = 'fault'"), []);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      assert.deepEqual(home.query("SELECT parent_pid FROM sessions"), parents);
    }
  });

  Deno.test(`News from ${client} that is overtaken does not end the repetition of its call`, async () => {
    using home = await setUp(client);
    const call = () => write(home.root, "a.txt", "");
    await home.runHook(home.before, call());
    const overtaken = call();
    await home.runHook(home.before, call());
    await home.runHook(home.after, overtaken);
    assert.deepEqual(home.openCalls(), ["a.txt"]);
    await home.runHook(home.after, { ...call(), timestamp: 1 });
    assert.deepEqual(home.openCalls(), []);
  });
}

Deno.test("Gemini waits for the hook after a call while any of its sessions has a note coming", async () => {
  using home = await setUp("gemini");
  const other = home.repository("other");
  home.write("app/b.txt", "the person's\n");
  const send = async (command, root, session) =>
    (await home.runHook(command, CLIENTS.gemini.write(root, "a.txt", "", session))).stdout;

  assert.equal(await send(home.before, home.root, "one"), "");
  for (const command of [home.before, home.after]) assert.equal(await send(command, other, "two"), "");
  assert.match(JSON.parse(await send(home.after, home.root, "one")).hookSpecificOutput.additionalContext, /b\.txt/);
  assert.ok(!home.has("state/gemini-notices"));
});
