import type { Adapter } from "./adapter.ts";
import { claude, openClaudeEnvelope } from "./claude.ts";

export const copilot: Adapter = {
  client: "copilot",
  canAsk: true,
  hearsAt: ["start", "before-tool"],
  waitsAfterTools: true,
  open: ({ sessionId, agentId, cwd, toolName, toolArgs }) => ({
    session: sessionId,
    agent: agentId,
    cwd,
    tool: toolName,
    input: toolArgs,
  }),
  reply: ({ objection, note }) => ({
    permissionDecision: objection?.decision,
    permissionDecisionReason: objection?.reason,
    additionalContext: note,
  }),
  aside: (message) => ({ type: "progress", message }),
};

/** Copilot also runs a project's Claude Code hooks, with Claude's envelope around its own arguments. */
export const copilotAsClaude: Adapter = {
  ...copilot,
  open: (payload) => ({ ...openClaudeEnvelope(payload), parent: payload.parent_agent_id }),
  reply: ({ objection, note }, event) => claude.reply({ objection, note }, event),
};
