import type { JsonObject } from "../json.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot, copilotAsClaude } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const ADAPTERS: readonly Adapter[] = [claude, codex, gemini, copilot, opencode, cursor];

/** The client that sent a payload. Others run Claude Code's hooks too, so that name alone settles nothing. */
export function adapterFor(payload: JsonObject, named?: string): Adapter {
  const chosen = ADAPTERS.find(({ client }) => client === named);
  if (chosen && chosen !== claude) return chosen;
  if (payload.cursor_version) return cursor;
  if (payload.sessionID) return opencode;
  if (payload.sessionId) return copilot;
  if (payload.turn_id || /[/\\]rollout-[^/\\]*$/.test(String(payload.transcript_path))) return codex;
  if (/^(?:Before|After)/.test(String(payload.hook_event_name))) return gemini;
  if (!payload.timestamp) return claude;
  return /[/\\]chats[/\\]/.test(String(payload.transcript_path)) ? gemini : copilotAsClaude;
}
