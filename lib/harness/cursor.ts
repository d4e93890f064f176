import type { Adapter } from "./adapter.ts";
import { openClaudeEnvelope } from "./claude.ts";

/** Cursor runs the hooks installed for Claude Code. */
export const cursor: Adapter = {
  client: "cursor",
  canAsk: false,
  hearsAt: [],
  open(payload) {
    const project = Array.isArray(payload.workspace_roots) ? payload.workspace_roots[0] : undefined;
    const session = payload.conversation_id ?? payload.session_id;
    return { ...openClaudeEnvelope(payload), session, project, cwd: payload.cwd || project };
  },
  reply: ({ objection, warning }) => ({
    permission: objection?.decision,
    agent_message: objection?.reason,
    user_message: warning ?? objection?.reason,
  }),
};
