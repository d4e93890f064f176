/** What the hook needs from a client: its payloads in common terms, and our answers in its own. @module */

import type { JsonObject } from "../json.ts";

export type Moment = "start" | "prompt" | "before-tool" | "after-tool" | "stop" | "end";

/** The fields of a payload under common names, as yet unchecked. */
export interface Envelope {
  readonly event?: unknown;
  readonly session: unknown;
  readonly agent?: unknown;
  /** The session of which this one is a subagent. */
  readonly parent?: unknown;
  readonly cwd: unknown;
  /** Where the session was started. */
  readonly project?: unknown;
  readonly pid?: unknown;
  readonly tool?: unknown;
  readonly input?: unknown;
  readonly callId?: unknown;
}

/** What the hook has to say. There is no `allow`: that would skip the user's own permission prompt. */
export interface Answer {
  readonly objection?: { readonly decision: "deny" | "ask"; readonly reason: string };
  /** For the agent. */
  readonly note?: string;
  /** For the person. */
  readonly warning?: string;
}

export interface Adapter {
  readonly client: string;
  /** Whether `ask` reaches a person, or else refuses. Elsewhere it hangs or is ignored. */
  readonly canAsk: boolean;
  /** When a note reaches the model. At other moments it waits in the store. */
  readonly hearsAt: readonly Moment[];
  /** Whether it cannot run a hook in the background, so that the installed command must detach itself. */
  readonly waitsAfterTools?: boolean;
  /** Whether a file tool that misses its file looks for one of that name further down. */
  readonly searchesForFiles?: boolean;
  /** Whether the client goes on to run something of the user's that may rewrite what a file tool wrote. */
  mayRewriteAfter?(tool: string, project: string): boolean;
  open(payload: JsonObject): Envelope;
  /** Undefined members are left out, and an empty reply is not sent. */
  reply(answer: Answer, event: string): JsonObject;
  /** Where a reply cannot hold a warning, the line before it that does. */
  aside?(warning: string): JsonObject;
}
