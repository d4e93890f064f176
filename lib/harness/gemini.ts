import type { Adapter } from "./adapter.ts";
import { openClaudeEnvelope } from "./claude.ts";

export const gemini: Adapter = {
  client: "gemini",
  canAsk: false,
  hearsAt: ["start", "after-tool"],
  waitsAfterTools: true,
  searchesForFiles: true,
  open: openClaudeEnvelope,
  reply: ({ objection, note, warning }, event) => ({
    systemMessage: warning,
    decision: objection?.decision,
    reason: objection?.reason,
    hookSpecificOutput: note && { hookEventName: event, additionalContext: note },
  }),
};
