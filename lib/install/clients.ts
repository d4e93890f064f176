/** Where each client keeps its hooks, which events we ask it for, and what its calls look like. @module */

import { childOf } from "../checkout/paths.ts";
import { readText } from "../files.ts";
import { isObject, type JsonObject } from "../json.ts";
import { isApproved } from "./codex_trust.ts";
import { type Extra, extrasIn, member, parseObject } from "./jsonc.ts";
import { NATIVE_SHELL, type Shell } from "./launch.ts";
import { userDirectory } from "./runtime.ts";
import { HOOK_SECONDS, hookFile, hookTable, plugin, type Wiring } from "./wiring.ts";

export interface SampleCall {
  readonly session: string;
  readonly cwd: string;
  readonly path: string;
}

export interface Client {
  /** Its program, and its name on our command line. */
  readonly name: string;
  readonly title: string;
  /** The user's settings directory. It and `projectDirectory` hold `file` and `skills/`. */
  userDirectory(): string;
  readonly projectDirectory: string;
  readonly file: string;
  readonly shell: Shell;
  readonly wiring: Wiring;
  /** Other clients run the hooks in this file too. */
  readonly readByOthers?: boolean;
  /** What the hook is sent before a file is written. */
  sample(call: SampleCall): JsonObject;
  /** Whether the client takes this answer for a refusal. */
  refuses(answer: JsonObject): boolean;
  /** Why the client will not run the hook in a file with this text, with the remedy. */
  obstacle?(text: string): string | undefined | Promise<string | undefined>;
  /** What only the user can do after `install --project`. */
  readonly projectStep?: string;
}

const WAITED = { timeout: HOOK_SECONDS };
// Any finished call is a heartbeat, and the agent need not wait for it.
const BACKGROUND = { timeout: HOOK_SECONDS, async: true };
// Codex allows no more while it shuts down.
const BRIEF = { timeout: 3 };
const GEMINI = { name: "project-lock", timeout: HOOK_SECONDS * 1000 };

function envelope({ session, cwd }: SampleCall, event: string, tool: string, input: JsonObject): JsonObject {
  return { session_id: session, cwd, hook_event_name: event, tool_name: tool, tool_input: input };
}

function deniesPermission({ hookSpecificOutput }: JsonObject): boolean {
  return isObject(hookSpecificOutput) && hookSpecificOutput.permissionDecision === "deny";
}

/** Each client reads its own dialect of JSON. We keep a file as it was saved, so we say when that loses the hook. */
function dialectObstacle(text: string, accepted?: Extra): string | undefined {
  const unread = extrasIn(text).filter((extra) => extra !== accepted);
  return unread.length ? `the client cannot read it. Save it without ${unread.join(" and ")}` : undefined;
}

const claude: Client = {
  name: "claude",
  title: "Claude Code",
  userDirectory: () => userDirectory("CLAUDE_CONFIG_DIR", ".claude"),
  projectDirectory: ".claude",
  file: "settings.json",
  shell: "sh",
  wiring: hookTable("sh", "PreToolUse", {
    SessionStart: WAITED,
    UserPromptSubmit: WAITED,
    PreToolUse: { matcher: "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|ExitWorktree", ...WAITED },
    PostToolUse: BACKGROUND,
    PostToolUseFailure: BACKGROUND,
    SubagentStart: WAITED,
    SubagentStop: WAITED,
    Stop: WAITED,
    SessionEnd: WAITED,
  }),
  readByOthers: true,
  sample: (call) => envelope(call, "PreToolUse", "Write", { file_path: call.path, content: "" }),
  refuses: deniesPermission,
  obstacle: (text) =>
    member(parseObject(text), "disableAllHooks")?.value === true
      ? `"disableAllHooks" is set. Remove it`
      : dialectObstacle(text, "a byte order mark"),
  projectStep: "Start Claude Code at the top of the repository, and trust the folder",
};

const codex: Client = {
  name: "codex",
  title: "Codex",
  userDirectory: () => userDirectory("CODEX_HOME", ".codex"),
  projectDirectory: ".codex",
  file: "hooks.json",
  shell: NATIVE_SHELL,
  wiring: hookTable(NATIVE_SHELL, "PreToolUse", {
    SessionStart: WAITED,
    UserPromptSubmit: WAITED,
    PreToolUse: { matcher: "Bash|apply_patch", ...WAITED },
    PostToolUse: BACKGROUND,
    SubagentStart: WAITED,
    SubagentStop: WAITED,
    Stop: WAITED,
    Interrupt: BRIEF,
    SessionEnd: BRIEF,
  }),
  sample: (call) =>
    envelope(call, "PreToolUse", "apply_patch", {
      command: `*** Begin Patch\n*** Add File: ${call.path}\n+\n*** End Patch\n`,
    }),
  refuses: deniesPermission,
  async obstacle(text) {
    const approved = await isApproved(text, readText(childOf(codex.userDirectory(), "config.toml")) ?? "");
    const untrusted =
      "Codex skips new and changed hooks until you trust them. Start codex and approve them, or use /hooks";
    return dialectObstacle(text) ?? (approved ? undefined : untrusted);
  },
  projectStep: "Trust the project in Codex",
};

const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  userDirectory: () => childOf(userDirectory("GEMINI_CLI_HOME"), ".gemini"),
  projectDirectory: ".gemini",
  file: "settings.json",
  shell: NATIVE_SHELL,
  wiring: hookTable(NATIVE_SHELL, "BeforeTool", {
    SessionStart: GEMINI,
    BeforeAgent: GEMINI,
    BeforeTool: { matcher: "write_file|replace|run_shell_command", ...GEMINI },
    AfterTool: GEMINI,
    AfterAgent: GEMINI,
    SessionEnd: GEMINI,
  }),
  sample: (call) => envelope(call, "BeforeTool", "write_file", { file_path: call.path, content: "" }),
  refuses: ({ decision }) => decision === "deny" || decision === "block",
  obstacle: (text) =>
    member(member(parseObject(text), "hooksConfig"), "enabled")?.value === false
      ? `"hooksConfig.enabled" is false. Remove it`
      : dialectObstacle(text, "comments"),
  projectStep: "Trust the folder in Gemini CLI",
};

const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  userDirectory: () => userDirectory("COPILOT_HOME", ".copilot"),
  projectDirectory: ".github",
  file: "hooks/project-lock.json",
  shell: NATIVE_SHELL,
  wiring: hookFile(NATIVE_SHELL, "preToolUse", [
    "sessionStart",
    "userPromptSubmitted",
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
    "subagentStart",
    "subagentStop",
    "agentStop",
    "sessionEnd",
  ]),
  sample: ({ session, cwd, path }) => ({
    sessionId: session,
    cwd,
    toolName: "create",
    toolArgs: { path, file_text: "" },
  }),
  refuses: ({ permissionDecision }) => permissionDecision === "deny",
  projectStep: "Trust the folder in Copilot CLI",
};

const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  userDirectory: () => childOf(userDirectory("XDG_CONFIG_HOME", ".config"), "opencode"),
  projectDirectory: ".opencode",
  file: "plugins/project-lock.js",
  shell: NATIVE_SHELL,
  wiring: plugin(NATIVE_SHELL, "tool.execute.before", [
    "session.created",
    "chat.message",
    "tool.execute.before",
    "tool.execute.after",
    "session.idle",
    "session.deleted",
  ]),
  sample: ({ session, cwd, path }) => ({
    sessionID: session,
    cwd,
    tool: "write",
    args: { filePath: path, content: "" },
  }),
  refuses: ({ deny }) => Boolean(deny),
};

export const CLIENTS: readonly Client[] = [claude, codex, gemini, copilot, opencode];
