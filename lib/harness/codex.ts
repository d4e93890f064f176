import type { Adapter } from "./adapter.ts";
import { claude, openClaudeEnvelope } from "./claude.ts";

export const codex: Adapter = {
  client: "codex",
  canAsk: false,
  hearsAt: ["start", "before-tool"],
  open: (payload) => ({ ...openClaudeEnvelope(payload), project: payload.workspace_cwd }),
  reply: claude.reply,
};
