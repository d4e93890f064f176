import assert from "node:assert/strict";
import { expectAnswer, expectSilence, Workplace } from "../support/agent.ts";

/** An edit whose end the client never reports. */
async function editUnreported(agent, name) {
  expectAnswer(await agent.before("Write", { file_path: `${agent.cwd}/${name}` }), "pass");
  agent.world.write(`${agent.cwd}/${name}`, `by ${agent.session}\n`);
}

Deno.test("An edit whose file has changed is over by the actor's next call", async () => {
  using world = new Workplace();
  const ada = world.agent("ada");
  await editUnreported(ada, "a.txt");
  await editUnreported(ada, "b.txt");
  world.write("app/a.txt", "the person's\n");
  assert.deepEqual(await world.owners(), { "a.txt": "ada person", "b.txt": "ada" });
});

Deno.test("An edit whose file has changed does not keep a lease from lapsing", async () => {
  using world = new Workplace({ PROJECT_LOCK_LEASE_TTL: "1s" });
  await editUnreported(world.agent("ada"), "a.txt");
  await new Promise((resolve) => setTimeout(resolve, 1100));
  expectAnswer(await world.agent("bo").write("b.txt"), "pass", /stale lease/);
});

Deno.test("What changes while a question is open, or after it was declined, is not the agent's alone", async () => {
  using world = new Workplace();
  world.write("app/a.txt", "the person's\n");
  const ada = world.agent("ada");
  expectAnswer(await ada.bash("git checkout ."), "ask");
  world.write("app/b.txt", "the person's\n");
  expectAnswer(await ada.bash("git checkout b.txt", { approved: true }), "ask");
  world.write("app/src/c.txt", "the person's\n");
  assert.equal((await world.owners())["src/c.txt"], "person");
});

Deno.test("What the user's format-on-edit hook or an MCP tool writes is the agent's", async () => {
  using world = new Workplace();
  const formatter = { matcher: "Edit|Write", hooks: [{ type: "command", command: "prettier --write" }] };
  world.write(".claude/settings.json", JSON.stringify({ hooks: { PostToolUse: [formatter] } }));
  const ada = world.agent("ada");
  await ada.write("a.txt");
  world.write("app/a.txt", "formatted\n");
  world.write("app/shots/page.png", "pixels");
  await ada.send("PostToolUse", { tool_name: "mcp__browser__screenshot", tool_input: {}, duration_ms: 20_000 });
  expectSilence(await ada.does("git checkout . && rm -r shots"));
});

Deno.test("What a finished call wrote is the agent's alone, though an earlier call was never reported", async () => {
  using world = new Workplace();
  Deno.chmodSync(world.write("bin/generate", "#!/bin/sh\necho generated > a.txt\n"), 0o755);
  const ada = world.agent("ada");
  await ada.before("Bash", { command: "git merge topic" });
  await ada.does("generate");
  // So close together, the two may have run side by side.
  world.sql("UPDATE calls SET started_at = (SELECT max(started_at) FROM calls)");
  await ada.prompt();
  assert.deepEqual(await world.owners(), { "a.txt": "ada" });
});
