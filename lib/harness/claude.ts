/** Claude Code, and the clients that borrow its format. @module */

import { processEnvironment as env } from "../checkout/paths.ts";
import type { JsonObject } from "../json.ts";
import type { Adapter, Envelope } from "./adapter.ts";
import { hasOtherHookAfter } from "./claude_hooks.ts";

export function openClaudeEnvelope(payload: JsonObject): Envelope {
  return {
    event: payload.hook_event_name,
    session: payload.session_id,
    agent: payload.agent_id,
    cwd: payload.cwd,
    tool: payload.tool_name,
    input: payload.tool_input,
    // Codex announces a patch given to the shell twice, and ends only the inner call.
    callId: payload.parent_tool_use_id ?? payload.tool_use_id,
  };
}

export const claude: Adapter = {
  client: "claude",
  canAsk: true,
  hearsAt: ["start", "prompt", "before-tool"],
  mayRewriteAfter: hasOtherHookAfter,
  open: (payload) => ({ ...openClaudeEnvelope(payload), project: env("CLAUDE_PROJECT_DIR"), pid: env("CLAUDE_PID") }),
  reply: ({ objection, note, warning }, event) => ({
    systemMessage: warning,
    hookSpecificOutput: (objection || note) && {
      hookEventName: event,
      permissionDecision: objection?.decision,
      permissionDecisionReason: objection?.reason,
      additionalContext: note,
    },
  }),
};
