/** Replays each client's payloads through the commands that `install` wrote for it. @module */

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { shellCommand } from "../../lib/text.ts";
import { Home, LOCK } from "../install/support.ts";
import { PROJECT } from "../support/world.ts";

async function send(home, command, payload) {
  const { code, stdout, stderr } = await home.runHook(command, payload);
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout ? JSON.parse(stdout) : undefined;
}

/** `alias` is the name under which a client matches its tool against another client's settings. */
const viaTable = (file, alias = (tool) => tool) => (home, event, payload) => {
  const { hooks } = JSON.parse(home.read(file));
  const [{ matcher, hooks: [{ command }] }] = hooks[event[0].toUpperCase() + event.slice(1)] ?? hooks.UserPromptSubmit;
  if (matcher) assert.ok(matcher.split("|").includes(alias(payload.tool_name)), `${matcher} misses it`);
  return send(home, command, payload);
};

const viaHookFile = (home, event, payload) =>
  send(home, JSON.parse(home.read(".copilot/hooks/project-lock.json")).hooks[event][0].bash, payload);

const PLUGIN_HOST = `
  const { ProjectLock } = await import(Deno.args[0]);
  const client = { tui: { showToast: async ({ body }) => console.log(JSON.stringify(body)) } };
  const handlers = await ProjectLock({ client, directory: Deno.env.get("HOME") + "/app" });
  const { input, output, ...event } = await new Response(Deno.stdin.readable).json();
  await (input ? handlers[Deno.args[1]](input, output) : handlers.event({ event }))
    .catch(({ message }) => console.log(JSON.stringify({ thrown: message })));`;

function viaPlugin(home, event, payload) {
  const plugin = pathToFileURL(home.path(".config/opencode/plugins/project-lock.js")).href;
  return send(
    home,
    shellCommand(Deno.execPath(), "run", "-A", home.write("host.mjs", PLUGIN_HOST), plugin, event),
    payload,
  );
}

const nested = (permissionDecisionReason) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
});

const CLIENTS = {
  claude: {
    deliver: viaTable(".claude/settings.json"),
    refusal: nested,
    writes: ["Write", "Edit", "NotebookEdit", "Monitor", "PowerShell", "Write-subagent"],
  },
  codex: {
    deliver: viaTable(".codex/hooks.json"),
    refusal: nested,
    writes: ["apply_patch", "Bash-heredoc", "apply_patch-heredoc", "apply_patch-subagent"],
  },
  gemini: {
    deliver: viaTable(".gemini/settings.json"),
    refusal: (reason) => ({ decision: "deny", reason }),
    writes: ["write_file", "replace", "replace-corrected-path"],
  },
  copilot: {
    deliver: viaHookFile,
    refusal: (permissionDecisionReason) => ({ permissionDecision: "deny", permissionDecisionReason }),
    writes: ["create", "edit", "apply_patch"],
  },
  opencode: { deliver: viaPlugin, refusal: (thrown) => ({ thrown }), writes: ["write", "edit", "apply_patch"] },
  "copilot-as-claude": {
    wiredAs: "claude",
    deliver: viaTable(".claude/settings.json"),
    refusal: nested,
    writes: ["Write", "Edit"],
  },
  cursor: {
    wiredAs: "claude",
    deliver: viaTable(".claude/settings.json", (tool) => tool === "Shell" ? "Bash" : "Write"),
    refusal: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
    writes: ["Shell-redirect", "Write", "Delete"],
  },
};

const reasonIn = (answer) => JSON.parse(/"project-lock: refused(?:[^"\\]|\\.)*"/.exec(JSON.stringify(answer)));

for (const [name, { wiredAs = name, deliver, refusal, writes }] of Object.entries(CLIENTS)) {
  Deno.test(`Payloads of ${name}`, async (test) => {
    using home = new Home();
    const cwd = home.repository();
    await home.ok(["install", wiredAs, "claude"]);
    const text = Deno.readTextFileSync(`${PROJECT}/tests/fixtures/payloads/${name}.json`);
    const payloads = Object.entries(JSON.parse(text.replaceAll("/home/dev", home.home))).map(([label, payload]) => {
      const [, event, tool] = /^([^-]+)-?(.*)/.exec(label);
      return { label, tool, isGate: /^pre|before(?:tool|$)/i.test(event), answer: () => deliver(home, event, payload) };
    });

    await test.step("are refused in its own format if they write in a locked checkout, and only then", async () => {
      await home.ok(LOCK, { cwd });
      const refused = [];
      for (const { tool, answer } of payloads.filter(({ isGate }) => isGate)) {
        const given = await answer();
        if (given === undefined) continue;
        assert.match(reasonIn(given), /migrating/);
        assert.deepEqual(given, refusal(reasonIn(given)));
        refused.push(tool);
      }
      assert.deepEqual(refused, writes);
      await home.ok(["release", "--session", "holder"], { cwd });
    });

    await test.step("get no answer in a free checkout, which their first write leases", async () => {
      const firstWrite = payloads.findIndex(({ isGate, tool }) => isGate && tool === writes[0]);
      for (const { label, answer } of payloads.slice(0, firstWrite + 1)) assert.equal(await answer(), undefined, label);
      assert.match(reasonIn((await home.claudeWrites(cwd)).json), new RegExp(`Held by .*${name.split("-")[0]}`, "i"));
    });

    await test.step("get none either if they only report what has happened", async () => {
      const reports = payloads.filter(({ label }) => /^post|after|stop|end|interrupt|idle|subagentStart/i.test(label));
      for (const { label, answer } of reports) assert.equal(await answer(), undefined, label);
    });
  });
}

const WARNINGS = {
  claude: (systemMessage) => ({ systemMessage }),
  codex: (systemMessage) => ({ systemMessage }),
  gemini: (systemMessage) => ({ systemMessage }),
  copilot: (message) => ({ type: "progress", message }),
  opencode: (fault) => ({ fault }),
  cursor: (user_message) => ({ user_message }),
};

for (const [client, warning] of Object.entries(WARNINGS)) {
  Deno.test(`A broken payload from ${client} is let through, with a warning that it shows the person`, async () => {
    using home = new Home();
    const { code, json } = await home.cli(["hook", "--client", client], { stdin: "{" });
    assert.equal(code, 0);
    assert.deepEqual(json, warning("project-lock: This call was not checked. The payload is not valid JSON"));
  });
}
