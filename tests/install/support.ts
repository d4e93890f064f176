/** A home in which the bundled CLI installs itself, as it does for a user. @module */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { approvalOf } from "../../lib/install/codex_trust.ts";
import { bundleInto } from "../../scripts/bundle.ts";
import { World } from "../support/world.ts";

const built = Deno.makeTempDirSync({ prefix: "project-lock-bundle-" });
addEventListener("unload", () => Deno.removeSync(built, { recursive: true }));
export const BUNDLE = await bundleInto(built);

export function which(program) {
  return Deno.env.get("PATH").split(delimiter).map((directory) => join(directory, program)).find(existsSync);
}

export class Home extends World {
  /** `name` gives HOME an awkward spelling. */
  constructor(name = "") {
    super();
    this.env.HOME = this.path(name);
    this.write(join(name, ".gitconfig"), this.read(".gitconfig"));
    this.launcher = this.path(name, ".local/share/project-lock/bin/project-lock");
  }

  /** Leaves only these programs on PATH. */
  limitPath(...programs) {
    this.env.PATH = this.path("bin");
    Deno.mkdirSync(this.env.PATH);
    for (const program of programs) Deno.symlinkSync(which(program), this.path("bin", program));
  }

  cli(args, options) {
    return this.run([Deno.execPath(), "run", "-A", "--no-config", BUNDLE.cli, ...args], options);
  }

  /** Runs the CLI, which must succeed. */
  async ok(args, options) {
    const result = await this.cli(args, options);
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  }

  has(path) {
    return existsSync(this.path(path));
  }

  /** Records what Codex does when the person trusts the hook that judges tool calls. */
  async approveInCodex() {
    const file = join(this.env.HOME, ".codex/hooks.json");
    const { key, hash } = await approvalOf(this.read(file));
    this.write(join(file, "../config.toml"), `[hooks.state."${file}${key}"]\ntrusted_hash = "${hash}"\n`);
  }

  /** Runs an installed command. A hook that detaches itself keeps descriptor 9, so this waits for it all the same. */
  runHook(command, payload, shell = "/bin/sh") {
    return this.run([shell, "-c", `exec 9>&1; ${command}`], { stdin: JSON.stringify(payload) });
  }

  /** Runs the command that Claude Code would run before a write to `root`. */
  claudeWrites(root, { settings = join(this.env.HOME, ".claude/settings.json"), env } = {}) {
    const { command } = JSON.parse(this.read(settings)).hooks.PreToolUse.at(-1).hooks[0];
    const call = { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path: `${root}/a.txt` } };
    const stdin = JSON.stringify({ session_id: "newcomer", cwd: root, ...call });
    return this.run(["/bin/sh", "-c", command], { cwd: root, stdin, env });
  }
}

export const LOCK = ["acquire", "--reason", "migrating", "--duration", "10m", "--session", "holder"];

export function assertRefused({ code, stdout, stderr }) {
  assert.equal(code, 0, stderr);
  const { hookSpecificOutput, systemMessage } = JSON.parse(stdout);
  assert.equal(systemMessage, undefined);
  assert.equal(hookSpecificOutput.permissionDecision, "deny");
  assert.match(hookSpecificOutput.permissionDecisionReason, /migrating/);
}
