/** Plays Claude Code: sends each call to the real, sandboxed hook, and really runs what that lets through. @module */

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { shellCommand } from "../../lib/text.ts";
import { openStore } from "../../lib/holds/store.ts";
import { entry, PROJECT, World } from "./world.ts";

/** A world with a repository `app`, and `project-lock` on its PATH. */
export class Workplace extends World {
  constructor(env = {}, files = undefined) {
    super();
    this.root = this.repository("app", files);
    Deno.chmodSync(this.write("bin/project-lock", `#!/bin/sh\nexec ${shellCommand(...entry("cli.ts"))} "$@"\n`), 0o755);
    Object.assign(this.env, { PATH: `${this.path("bin")}:${this.env.PATH}`, TMPDIR: this.path("tmp") }, env);
    Deno.mkdirSync(this.env.TMPDIR);
  }

  get hookCommand() {
    const sandbox = [
      "--no-prompt",
      "--allow-read",
      `--allow-write=${this.state}`,
      "--allow-env",
      "--allow-sys=hostname",
    ];
    return [Deno.execPath(), "run", ...sandbox, "--config", `${PROJECT}/deno.json`, `${PROJECT}/hook.ts`];
  }

  agent(session, options = {}) {
    return new Agent(this, { session, cwd: this.root, ...options });
  }

  worktree(name) {
    this.git(this.root, "worktree", "add", "-q", this.path(name));
    return this.path(name);
  }

  /** Runs a command of ours as the person. */
  pl(args, options = {}) {
    return this.cli(args, { cwd: this.root, ...options });
  }

  async lock(session, root = this.root, ...flags) {
    const terms = ["--reason", "migrating", "--duration", "30m", "--json", ...session ? ["--session", session] : []];
    const result = await this.pl(["acquire", root, ...terms, ...flags]);
    assert.equal(result.code, 0, result.stderr);
    return result.json;
  }

  /** The owners of each change: sessions, `session/agent` or `person`. */
  async owners(root = this.root) {
    const name = ({ session, agent }) => agent ? `${session}/${agent}` : session || "person";
    const { json } = await this.pl(["changes", root, "--json"]);
    return Object.fromEntries(json.map(({ path, owners }) => [path, owners.map(name).sort().join(" ")]));
  }

  sql(statement, ...values) {
    using store = openStore(this.state);
    return store.all(statement, ...values).map((row) => ({ ...row }));
  }

  get leases() {
    return Object.fromEntries(this.sql("SELECT root, session FROM leases").map(({ root, session }) => [root, session]));
  }

  /** Lets time pass for the heartbeats and deadlines in the store. */
  pass(minutes) {
    const span = minutes * 60_000;
    this.sql("UPDATE sessions SET seen_at = seen_at - ?", span);
    this.sql("UPDATE calls SET deadline = deadline - ? WHERE ended_at IS NULL", span);
    this.sql("UPDATE subagents SET running_until = running_until - ?", span);
  }
}

export class Agent {
  constructor(world, { session, agent, cwd, pid, env }) {
    Object.assign(this, { world, session, agent, cwd, pid });
    this.env = { CLAUDE_CODE_SESSION_ID: session, ...pid && { CLAUDE_PID: String(pid) }, ...env };
  }

  subagent(agent) {
    return new Agent(this.world, { ...this, agent });
  }

  /** The hook's answer: `decision` is `pass`, `ask` or `deny`. Unless `faulty`, the hook must report no trouble. */
  async send(event, fields = {}, { faulty = false } = {}) {
    const payload = {
      session_id: this.session,
      agent_id: this.agent,
      cwd: this.cwd,
      hook_event_name: event,
      ...fields,
    };
    const { code, stdout, stderr } = await this.world.run(this.world.hookCommand, {
      stdin: JSON.stringify(payload),
      env: this.env,
    });
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
    const { hookSpecificOutput: said = {}, systemMessage: warning } = JSON.parse(stdout || "{}");
    if (!faulty) assert.equal(warning, undefined);
    const text = said.permissionDecisionReason ?? said.additionalContext ?? "";
    const remedies = text.split("\n").filter((line) => line.startsWith("    ")).map((line) => line.trim());
    return { decision: said.permissionDecision ?? "pass", text, remedies, warning };
  }

  start = (source = "startup") => this.send(this.agent ? "SubagentStart" : "SessionStart", { source });
  prompt = () => this.send("UserPromptSubmit");
  stop = (fields) => this.send(this.agent ? "SubagentStop" : "Stop", fields);
  end = (reason = "other") => this.send("SessionEnd", { reason });

  /** Announces a call and goes no further. */
  before(tool_name, tool_input, options) {
    return this.send("PreToolUse", { tool_name, tool_input, tool_use_id: crypto.randomUUID() }, options);
  }

  /** What the hook says of a command, which is not run. */
  async judge(command) {
    return (await this.#call("Bash", { command }, () => {})).decision;
  }

  write(path, content = `by ${this.agent ?? this.session}\n`) {
    const file_path = resolve(this.cwd, path);
    return this.#call("Write", { file_path, content }, () => void this.world.write(file_path, content));
  }

  /** With `approved`, the person says yes when asked. */
  bash(command, { approved, ...input } = {}) {
    const run = () => this.world.run(["bash", "-c", command], { cwd: this.cwd, env: this.env });
    return this.#call("Bash", { command, ...input }, run, approved);
  }

  /** Runs a command that must be let through and succeed. */
  async does(command) {
    const answer = await this.bash(command);
    assert.equal(answer.decision, "pass", `${command}\n${answer.text}`);
    assert.equal(answer.result.code, 0, `${command}\n${answer.result.stderr}`);
    return answer;
  }

  async #call(tool_name, tool_input, run, approved = false) {
    const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    const answer = await this.send("PreToolUse", call);
    if (answer.decision === "deny" || (answer.decision === "ask" && !approved)) return answer;
    const result = await run();
    await this.send("PostToolUse", call);
    return { ...answer, result };
  }
}

export function expectAnswer(answer, decision, ...patterns) {
  assert.equal(answer.decision, decision, answer.text);
  for (const pattern of patterns) assert.match(answer.text, pattern);
  if (decision !== "pass") assert.doesNotMatch(answer.text, /--force/);
  return answer;
}

export function expectSilence(answer) {
  assert.deepEqual([answer.decision, answer.text], ["pass", ""]);
}
