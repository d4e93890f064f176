/** A throw-away home with project-lock installed in it, for the demo and the benchmark. @module */

import { dirname } from "node:path";
import { bundleInto } from "./bundle.ts";

export interface Run {
  readonly cwd?: string;
  readonly stdin?: string;
  readonly env?: Record<string, string>;
}

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export class Playground implements Disposable {
  readonly home: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "project-lock-" }));
  readonly state: string = `${this.home}/.local/state/project-lock`;
  /** Holds the installed copy of Deno, the CLI and the hook. */
  readonly runtime: string = `${this.home}/.local/share/project-lock`;
  /** The shell command that Claude Code would run for each event. */
  hookCommand = "";
  readonly #env = {
    HOME: this.home,
    PATH: `${this.runtime}/bin:${Deno.env.get("PATH")}`,
    USER: "you",
    GIT_CONFIG_NOSYSTEM: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };

  static async create(): Promise<Playground> {
    const playground = new Playground();
    playground.write(".gitconfig", "[user]\nname = You\nemail = you@example.invalid\n[init]\ndefaultBranch = main\n");
    // Bundling may have to download its tools, so it runs with the user's own environment.
    const { cli } = await bundleInto(`${playground.home}/dist`);
    await playground.must([Deno.execPath(), "run", "-A", "--no-config", cli, "install", "claude"]);
    const settings = JSON.parse(Deno.readTextFileSync(`${playground.home}/.claude/settings.json`));
    playground.hookCommand = settings.hooks.PreToolUse[0].hooks[0].command;
    return playground;
  }

  write(name: string, content: string): string {
    const path = name.startsWith(this.home) ? name : `${this.home}/${name}`;
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, content);
    return path;
  }

  async repository(name: string, files: Iterable<readonly [string, string]>): Promise<string> {
    for (const [file, content] of files) this.write(`${name}/${file}`, content);
    const cwd = `${this.home}/${name}`;
    await this.must("git init -q && git add -A && git -c gc.auto=0 commit -qm Start", { cwd });
    return cwd;
  }

  /** A string is run by the shell, as clients run hooks. */
  async run(command: string | readonly string[], { cwd = this.home, stdin, env }: Run = {}): Promise<Outcome> {
    const [program, ...args] = typeof command === "string" ? ["sh", "-c", command] : command;
    const streams = { stdin: stdin === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, cwd, clearEnv: true, env: { ...this.#env, ...env }, ...streams })
      .spawn();
    // A program may end without reading its input.
    if (stdin !== undefined) new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  async must(command: string | readonly string[], run?: Run): Promise<string> {
    const { code, stdout, stderr } = await this.run(command, run);
    if (code !== 0) throw new Error(`${command} ended with status ${code}: ${stderr}`);
    return stdout;
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.home, { recursive: true });
  }
}

/** What Claude Code sends its hooks. */
export function payload(session: string, cwd: string, event: string, tool?: string, input?: object): string {
  const call = tool && { tool_name: tool, tool_input: input, tool_use_id: "call" };
  return JSON.stringify({ session_id: session, transcript_path: "", cwd, hook_event_name: event, ...call });
}
