/** What the groups of the benchmark share. @module */

import { type Outcome, payload, type Playground } from "../playground.ts";
import type { Contender } from "./timing.ts";

export interface Peer {
  readonly name: string;
  readonly command: string;
}

export interface Call {
  readonly tool: string;
  readonly input: object;
}

export const SESSION = "bench";
const SOURCE = "export const answer = 42;\n".repeat(150);

export const edit = (file_path: string): Call => ({
  tool: "Edit",
  input: { file_path, old_string: "a", new_string: "b" },
});
export const bash = (command: string): Call => ({ tool: "Bash", input: { command } });
export const fileName = (number: number): string => `src/part${Math.floor(number / 25)}/file${number}.ts`;

export class Bench {
  constructor(
    readonly ground: Playground,
    readonly rounds: number,
    readonly peerHooks: readonly Peer[],
    readonly peerCli?: string,
  ) {}

  async repository(name: string, size: number): Promise<string> {
    const files = Array.from({ length: size }, (_, number) => [fileName(number), `// ${number}\n${SOURCE}`] as const);
    const root = await this.ground.repository(name, [[".gitignore", "dist/\n*.log\n"], ...files]);
    // Git, and so the hook, must read any file that is not clearly older than the index.
    await this.ground.must("sleep 1.1; git update-index --really-refresh; touch .git/index", { cwd: root });
    return root;
  }

  async lock(root: string, session: string): Promise<void> {
    await this.ground.must([
      "project-lock",
      "acquire",
      root,
      "--reason",
      "bench",
      "--duration",
      "1h",
      "--session",
      session,
    ]);
  }

  send(cwd: string, event: string, call?: Call, command: string = this.ground.hookCommand): Promise<Outcome> {
    return this.ground.run(command, { cwd, stdin: payload(SESSION, cwd, event, call?.tool, call?.input) });
  }

  /** The installed hook before a call. It throws on any answer but the expected one, which would be no fair race. */
  async judge(cwd: string, call: Call, expected: "pass" | "deny" | "ask", command?: string): Promise<void> {
    const { stdout, stderr } = await this.send(cwd, "PreToolUse", call, command);
    const { hookSpecificOutput, systemMessage } = JSON.parse(stdout || "{}");
    if ((hookSpecificOutput?.permissionDecision ?? "pass") === expected && !systemMessage && !stderr) return;
    throw new Error(`Expected the hook to ${expected} ${JSON.stringify(call).slice(0, 200)}: ${stdout}${stderr}`);
  }

  /** The hook's command with another script in it, which has a cache of its own. */
  inPlaceOfHook(name: string, code: string): string {
    const { ground } = this;
    return ground.hookCommand
      .replaceAll(`${ground.runtime}/hook.mjs`, ground.write(`${name}.mjs`, code))
      .replace(/DENO_DIR=\S+/, `$&-${name}`);
  }

  /** An empty script, started as the hook is but for the flags that tune V8. */
  get empty(): Contender {
    const command = this.inPlaceOfHook("empty", "").replace(/ --v8-flags=\S+/, "");
    return { name: "empty script", run: () => this.send(this.ground.home, "PreToolUse", undefined, command) };
  }

  peersOn(cwd: string, call: (round: number) => Call): Contender[] {
    return this.peerHooks.map(({ name, command }) => ({
      name,
      run: (round) => this.send(cwd, "PreToolUse", call(round), `exec ${command}`),
    }));
  }
}
