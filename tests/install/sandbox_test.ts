import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { PROJECT } from "../support/world.ts";
import { Home } from "./support.ts";

/** A script that tries each thing the hook must not do, and prints how each attempt ended. */
const probe = (home, port) => `
  const attempts = {
    state: () => Deno.writeTextFileSync(${JSON.stringify(`${home.env.PROJECT_LOCK_STATE_DIR}/probe`)}, ""),
    outside: () => Deno.writeTextFileSync(${JSON.stringify(home.path("probe"))}, ""),
    itself: () => Deno.writeTextFileSync(import.meta.filename, "", { append: true }),
    subprocess: () => new Deno.Command("git", { args: ["--version"] }).outputSync(),
    connection: async () => (await Deno.connect({ hostname: "127.0.0.1", port: ${port} })).close(),
  };
  const outcomes = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    outcomes[name] = await Promise.try(attempt).then(() => "done", (error) => error.name);
  }
  console.log(JSON.stringify(outcomes));`;

const all = (outcome) => ({
  state: outcome,
  outside: outcome,
  itself: outcome,
  subprocess: outcome,
  connection: outcome,
});
const listen = () => Deno.listen({ hostname: "127.0.0.1", port: 0 });

for (const state of ["state", "sta,te"]) {
  Deno.test(`Under the installed flags a script can write only to <${state}>, and not spawn or connect`, async () => {
    using home = new Home();
    using listener = listen();
    home.env.PROJECT_LOCK_STATE_DIR = home.path(state);
    await home.ok(["install", "claude"]);
    home.write(".local/share/project-lock/hook.mjs", probe(home, listener.addr.port));
    // The configuration of the project being worked on must not count.
    const root = home.repository("app", { "deno.json": '{ "permissions": { "default": { "all": true } } }' });
    assert.deepEqual((await home.claudeWrites(root)).json, { ...all("NotCapable"), state: "done" });
  });
}

Deno.test("A process with every permission can do none of it after `project-lock hook`", async () => {
  using home = new Home();
  using listener = listen();
  const cwd = home.repository();
  const stdin = JSON.stringify({ session_id: "one", cwd, tool_name: "Write", tool_input: { file_path: "a.txt" } });
  const after = (command) => {
    const prelude = `await (await import("${pathToFileURL(`${PROJECT}/lib/commands/main.ts`)}")).main(["${command}"]);`;
    const script = home.write("probe.mjs", prelude + probe(home, listener.addr.port));
    return home.run([Deno.execPath(), "run", "-A", "--config", `${PROJECT}/deno.json`, script], { stdin });
  };
  assert.deepEqual((await after("hook")).json, all("NotCapable"));
  assert.equal((await home.cli(["check"], { cwd })).code, 3, "the lease was stored all the same");
  assert.deepEqual(JSON.parse((await after("--version")).stdout.split("\n")[1]), all("done"));
});
