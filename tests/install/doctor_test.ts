import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Home } from "./support.ts";

const problemsIn = ({ json }) => json.findings.filter(({ status }) => status === "problem");
const HOOK = ".local/share/project-lock/hook.mjs";

Deno.test("doctor tries all five installed hooks and leaves nothing behind", async () => {
  using home = new Home();
  await home.ok(["install", "claude", "codex", "gemini", "copilot", "opencode"]);
  await home.approveInCodex();
  const { json } = await home.ok(["doctor", "--json"]);
  assert.equal(json.findings.filter(({ message }) => message.startsWith("Protected")).length, 5);
  assert.deepEqual(json.findings.filter(({ status }) => status !== "ok"), []);
  for (const command of ["list", "log"]) assert.doesNotMatch((await home.ok([command, "--json"])).stdout, /doctor/);
});

Deno.test("doctor notices a missing part of the installed copy, and install puts it back", async () => {
  using home = new Home();
  home.limitPath();
  const { json } = await home.ok(["install", "claude", "--json"]);
  const copy = async () =>
    (await home.cli(["doctor", "--json"])).json.findings.find(({ subject }) => subject === "Installed copy").status;
  Deno.removeSync(json.targets[0].changes.findLast(({ path }) => /hook-[^/]*$/.test(path)).path);
  assert.equal(await copy(), "note");
  await home.ok(["install", "claude"]);
  assert.equal(await copy(), "ok");
});

const setKey = (key, value) => (home) =>
  home.write(
    ".claude/settings.json",
    JSON.stringify({ ...JSON.parse(home.read(".claude/settings.json")), [key]: value }),
  );

const faults = [
  ["a hook that lets everything through", (home) => home.write(HOOK, ""), /was let through/],
  ["a hook that crashes", (home) => home.write(HOOK, "throw new Error('boom')"), /status 1.*boom/],
  ["a refusal in another client's form", (home) => home.write(HOOK, `console.log('{"deny":"no"}')`), /let through/],
  ["a deleted hook", (home) => Deno.removeSync(home.path(HOOK)), /project-lock is missing/],
  ["hooks that are switched off", setKey("disableAllHooks", true), /disableAllHooks/],
  ["a client without the hook", (home) => home.write(".gemini/settings.json", "{}"), /install gemini$/],
  ["a hook that Codex does not trust", (home) => home.ok(["install", "codex"]), /until you trust/],
  ["a hook that has changed since Codex trusted it", async (home) => {
    await home.ok(["install", "codex"], { env: { PATH: dirname(home.write("on path/project-lock", "")) } });
    await home.approveInCodex();
    assert.match((await home.ok(["install", "codex"])).stdout, /until you trust/);
  }, /until you trust/],
  ["a state directory that cannot be written", (home) => {
    Deno.removeSync(home.state, { recursive: true });
    home.write("state", "a file");
  }, /outside an agent's sandbox/],
  ["another state directory", (home) => home.env.PROJECT_LOCK_STATE_DIR += "2", /keeps its state elsewhere/],
  ["enforcement that only warns", (home) => home.env.PROJECT_LOCK_ENFORCE = "warn", /enforce is warn/],
  ["an invalid setting", (home) => home.env.PROJECT_LOCK_CLAIM = "all", /Ignored claim/],
];

for (const [name, damage, expected] of faults) {
  Deno.test(`doctor reports ${name}`, async () => {
    using home = new Home();
    home.limitPath();
    await home.ok(["install", "claude"]);
    await damage(home);
    const result = await home.cli(["doctor", "--json"]);
    assert.equal(result.code, 1);
    const [{ message, fix }] = problemsIn(result);
    assert.match(`${message} ${fix}`, expected);
  });
}

Deno.test("doctor does not run a command that came with the repository", async () => {
  using home = new Home();
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "touch ~/ran # project-lock hook" }] }] };
  const cwd = home.repository("app", { ".claude/settings.json": JSON.stringify({ hooks }) });
  assert.match(problemsIn(await home.cli(["doctor", "--json"], { cwd }))[0].message, /was not tried/);
  assert.ok(!home.has("ran"));
});

Deno.test("doctor's advice after a fault of the hook shows that fault", async () => {
  using home = new Home();
  await home.ok(["install", "claude"]);
  await home.ok(["hook"], { stdin: "{" });
  const { fix } = (await home.cli(["doctor", "--json"])).json.findings.find(({ subject }) => subject === "State");
  assert.match((await home.run(["sh", "-c", fix])).stdout, /fault .*not valid JSON/);
});
