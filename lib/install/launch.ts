/**
 * Spells the command that a client runs for each event.
 *
 * Invariant: the command names no version, so an upgrade leaves it, and Codex's trust in it, as it was.
 *
 * @module
 */

import { below, homeDirectory, isWithin, WINDOWS } from "../checkout/paths.ts";
import type { Adapter } from "../harness/adapter.ts";
import { adapterFor } from "../harness/detect.ts";
import { momentOf } from "../harness/event.ts";
import { noticeFlagOf } from "../holds/notices.ts";
import { stateDirectory } from "../holds/state_directory.ts";
import { shellWord } from "../text.ts";
import { V8_FLAGS } from "./hook_cache.ts";
import { isOnPath } from "./programs.ts";
import { DENO_RUN, runtimePaths } from "./runtime.ts";

export type Shell = "sh" | "powershell";
/** The command names its event, as Copilot's payloads do not, even some that it sends to Claude Code's hooks. */
export type HookCommand = (shell: Shell, event: string) => string;

export interface Launch {
  /** Left out where several clients read the file: the hook then tells them apart by their payloads. */
  readonly client?: string;
  /** Whether other people will run the command too, from a committed file. */
  readonly shared: boolean;
}

// Gemini and Copilot would take the status of a missing program for a refusal of every call.
const MISSING = "project-lock is missing, so nothing is protected: install it again";

export function hookCommand({ client, shared }: Launch): HookCommand {
  const { deno, hook, hookCache, launcher, permissions } = runtimePaths();
  const state = stateDirectory();
  const files = Deno.build.standalone ? [launcher] : [deno, hook];
  // Deno splits the value of --allow-write at every comma, and has no escape for one.
  const write = state.includes(",") ? ["-q", "--config", permissions, "-P"] : ["--no-config", `--allow-write=${state}`];
  const sandbox = ["--no-prompt", "--allow-read", "--allow-env", "--allow-sys=hostname", ...write];
  const program = Deno.build.standalone ? [launcher, "hook"] : [deno, ...DENO_RUN, V8_FLAGS, ...sandbox, hook];
  const variables = Deno.build.standalone ? [] : [["DENO_DIR", hookCache], ["DENO_NO_UPDATE_CHECK", "1"]];
  const cli = shared || !isOnPath("project-lock") ? ["--cli", launcher] : [];
  const adapter = adapterFor({}, client);
  const missing = JSON.stringify(adapter.aside?.(MISSING) ?? { systemMessage: MISSING });

  return (shell, event) => {
    const word = (text: string) => spell(text, shell, shared);
    const options = [...client ? ["--client", client] : [], "--event", event, "--state-dir", state];
    const line = [...program, ...options, ...cli].map(word).join(" ");
    // A teammate who has not installed it hears so once a session.
    const notice = !shared || /^session.?(?:start|created)$/i.test(event) ? word(missing) : "''";
    if (shell === "powershell") {
      const present = files.map((file) => `(Test-Path -LiteralPath ${word(file)})`).join(" -and ");
      const settings = variables.map(([name, value]) => `$env:${name} = ${word(value)}; `).join("");
      return `if (${present}) { ${settings}& ${line} } else { ${notice} }`;
    }
    // `exec` makes the client the hook's parent. The form is also valid in zsh and fish, which Codex may use.
    const steps = [
      ...files.map((file) => `test -f ${word(file)}`),
      ...variables.map(([name, value]) => `export ${name}=${word(value)}`),
    ];
    const start = momentOf(event) === "after-tool" && detached(line, adapter, word) || `exec ${line}`;
    return `${[...steps, start].join(" && ")} || echo ${notice}`;
  };
}

/** Spares the agent the wait for the hook after a call, unless the client does that or must be told something. */
function detached(line: string, adapter: Adapter, word: (text: string) => string): string | undefined {
  const listens = adapter.hearsAt.includes("after-tool");
  // An executable gives up the right to write files, so it cannot raise the flag.
  if (!adapter.waitsAfterTools || (listens && Deno.build.standalone)) return undefined;
  const heard = listens ? `test -f ${word(noticeFlagOf(stateDirectory(), adapter.client))} && exec ${line}; ` : "";
  // The payload is read first, since the client closes the pipe when the shell ends.
  return `{ ${heard}set -- "$(cat)"; { printf %s "$1" | ${line} --detached & } >/dev/null 2>&1; }`;
}

/** Whether a command starts our hook, as any version wrote it or as a person would by hand. */
export function isHookCommand(command: string): boolean {
  return /\bproject-lock(?:\/hook\.mjs|(?:\.exe)?\\?["']? hook\b)/.test(command);
}

/** Whether a command sends the hook to a state directory other than the one that this process uses. */
export function namesOtherState(command: string, shell: Shell): boolean {
  const ours = [false, true].map((shared) => ` --state-dir ${spell(stateDirectory(), shell, shared)} `);
  return command.includes(" --state-dir ") && !ours.some((option) => `${command} `.includes(option));
}

function spell(text: string, shell: Shell, shared: boolean): string {
  return (shared ? fromHome(text, shell) : undefined) ?? QUOTES[shell](text);
}

export const NATIVE_SHELL: Shell = WINDOWS ? "powershell" : "sh";

const QUOTES: Record<Shell, (text: string) => string> = {
  sh: (text) => /^--[\w-]+=[\w/.,=-]+$/.test(text) ? text : shellWord(text),
  powershell: (text) => /^[\w-]+$/.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`,
};

/** A word with the home directory as a variable, if it holds a plain path below it. */
function fromHome(text: string, shell: Shell): string | undefined {
  const [, flag = "", path] = /^(--[\w-]+=)?(.*)$/s.exec(text)!;
  const home = homeDirectory()?.replaceAll("\\", "/");
  const rest = home && isWithin(path, home) ? below(path, home) : "";
  const variable = shell === "powershell" ? "$env:USERPROFILE" : "$HOME";
  return /^[\w/. -]+$/.test(rest) ? `"${flag}${variable}/${rest}"` : undefined;
}
