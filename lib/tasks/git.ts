/**
 * Runs Git for task locks.
 *
 * Invariant: a command cannot prompt at the terminal, runs none of the user's hooks, and ends by its deadline.
 *
 * @module
 */

import { WINDOWS } from "../checkout/paths.ts";
import { formatDuration } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { quoted, shellCommand } from "../text.ts";
import { branchError } from "./errors.ts";

const UNATTENDED = { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", SSH_ASKPASS_REQUIRE: "never" };

export interface GitSettings {
  readonly cwd: string;
  readonly timeout: number;
  readonly signal?: AbortSignal;
  readonly debug: (line: string) => void;
}

export interface GitResult {
  readonly ok: boolean;
  readonly timedOut: boolean;
  readonly bytes: Uint8Array;
  readonly stdout: string;
  readonly stderr: string;
}

export class Git {
  constructor(readonly settings: GitSettings) {}

  /** The result of a command that must succeed. */
  async run(args: string[], input?: string): Promise<GitResult> {
    const result = await this.attempt(args, input);
    if (!result.ok) throw branchError("unreadable", `git ${args[0]} failed: ${complaint(result)}`);
    return result;
  }

  async attempt(args: string[], input = ""): Promise<GitResult> {
    const { timeout, signal, debug } = this.settings;
    signal?.throwIfAborted();
    debug(shellCommand("git", ...args));
    const child = this.#spawn(args);
    const stopped = Promise.withResolvers<undefined>();
    const stop = () => {
      killTree(child);
      stopped.resolve(undefined);
    };
    const timer = setTimeout(stop, timeout);
    signal?.addEventListener("abort", stop);
    // Git may exit before it has read everything, and its status then says why.
    const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [output] = await Promise.all([Promise.race([child.output(), stopped.promise]), fed]);
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    signal?.throwIfAborted();

    const decoder = new TextDecoder();
    const bytes = output?.stdout ?? new Uint8Array();
    const stderr = output ? decoder.decode(output.stderr) : `no answer within ${formatDuration(timeout)}`;
    const result = { ok: output?.success ?? false, timedOut: !output, bytes, stdout: decoder.decode(bytes), stderr };
    if (!result.ok) debug(`failed: ${complaint(result)}`);
    return result;
  }

  #spawn(args: string[]): Deno.ChildProcess {
    try {
      return new Deno.Command("git", {
        args: ["-c", "core.hooksPath=/dev/null", ...args],
        cwd: this.settings.cwd,
        env: UNATTENDED,
        // In a session of its own, ssh has no terminal to ask at, and one signal reaches all of Git's helpers.
        detached: !WINDOWS,
        stdin: "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
    } catch (error) {
      throw branchError("notSetUp", `Cannot run Git in ${quoted(this.settings.cwd)}: ${messageOf(error)}`);
    }
  }
}

function killTree(child: Deno.ChildProcess): void {
  try {
    if (WINDOWS) new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", String(child.pid)] }).outputSync();
    else Deno.kill(-child.pid, "SIGTERM");
  } catch {
    // It ended by itself just now.
  }
}

/** What Git and the remote said went wrong, in quotes and without credentials. */
export function complaint({ stdout, stderr }: GitResult): string {
  const rejections = Array.from(stdout.matchAll(/^!\t.*\t(.*)$/gm), ([, summary]) => summary);
  const lines = stderr.split("\n").map((line) => line.trim())
    .filter((line) => line && !/^(?:hint:|warning:|error: failed to push|remote:$)/.test(line));
  return quoted([...rejections, ...lines].join("; ").replace(/\/\/[^/\s]*@/g, "//"), 400);
}
