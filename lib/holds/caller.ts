/**
 * Works out which session runs a command of ours, so that the CLI and the hook agree.
 *
 * The environment alone cannot say: Gemini sets no session id, Copilot gives subagents one that no hook sees, and a
 * client started from another's shell inherits the other's variables. The hook, though, has just recorded the call.
 *
 * @module
 */

import { canonical, processEnvironment as env } from "../checkout/paths.ts";
import type { OwnCommand } from "../shell/effects.ts";
import { actorOf, currentSession } from "./sessions.ts";
import { type Store, withStore } from "./store.ts";

/** Whoever runs this process. A person at a terminal has no session. */
export interface Caller {
  readonly session?: string;
  readonly agent?: string;
  readonly client?: string;
  /** The client's own process. */
  readonly pid?: number;
  /** The lock of an enclosing `project-lock run`. */
  readonly lockId?: string;
}

/** What each client leaves in its shell. Where nothing else decides, the first that is present wins. */
const TRACES: readonly { client: string; session?: string; present?: string; pid?: string }[] = [
  { client: "codex", session: "CODEX_SESSION_ID" },
  { client: "codex", session: "CODEX_THREAD_ID" },
  { client: "claude", session: "CLAUDE_CODE_SESSION_ID", pid: "CLAUDE_PID" },
  { client: "claude", session: "CLAUDE_SESSION_ID", pid: "CLAUDE_PID" },
  { client: "copilot", session: "COPILOT_AGENT_SESSION_ID" },
  { client: "opencode", session: "PROJECT_LOCK_SESSION", present: "OPENCODE", pid: "OPENCODE_PID" },
  { client: "pi", session: "PI_SESSION_ID" },
  { client: "gemini", session: "GEMINI_SESSION_ID", present: "GEMINI_CLI" },
  { client: "cursor", present: "CURSOR_AGENT" },
  { client: "claude", present: "CLAUDE_PID", pid: "CLAUDE_PID" },
];

/** Clients whose shell always names its session, so that no other session of theirs can be the caller. */
const NAMES_ITSELF = ["claude", "codex"];

interface OpenCall {
  readonly session: string;
  readonly agent: string | null;
  readonly client: string;
  readonly pid: number | null;
  readonly own: string;
}

export function currentCaller(): Caller {
  return withStore((store) => identifyCaller(store));
}

export function sameSession(a: string, b: string): boolean {
  return a === b || withStore((store) => currentSession(store, a) === currentSession(store, b));
}

/** The caller, or the one whose `session` was named outright. */
export function identifyCaller(store: Store, named?: string): Caller {
  const traces = TRACES.filter(({ session, present }) => [session, present].some((name) => name && env(name)))
    .map(({ client, session, pid }) => {
      const id = session && env(session);
      return { client, session: id && actorOf(store, id).session, pid: Number(pid && env(pid)) || undefined };
    });
  const call = traces.length ? callBehind(store, traces) : undefined;
  const found = call
    ? {
      ...{ session: call.session, agent: call.agent ?? undefined, client: call.client },
      pid: traces.find(({ client }) => client === call.client)?.pid ?? call.pid ?? undefined,
    }
    : traces[0];
  return { ...found, ...named && { session: named }, lockId: env("PROJECT_LOCK_ID") };
}

/** The shell call in flight that started this process. In nested clients that is the newest. */
function callBehind(store: Store, traces: Caller[]): OpenCall | undefined {
  const isKnown = (session?: string) => session && store.get("SELECT 1 FROM sessions WHERE id = ?", session);
  const unnamed = traces.filter(({ client, session }) => !NAMES_ITSELF.includes(client!) && !isKnown(session));
  const candidates = store.all<OpenCall>(
    `SELECT session, agent, client, pid, own FROM calls INDEXED BY open_calls JOIN sessions ON sessions.id = session
     WHERE ended_at IS NULL AND deadline > ? AND own NOT NULL ORDER BY started_at DESC`,
    Date.now(),
  ).filter((call) =>
    traces.some(({ session }) => session === call.session) || unnamed.some(({ client }) => client === call.client)
  );

  const here = canonical(".");
  const announced = ({ path, args }: OwnCommand) =>
    path === here && args.length === Deno.args.length && args.every((word, at) => !word || word === Deno.args[at]);
  const exact = candidates.find(({ own }) => JSON.parse(own).some(announced));
  if (exact) return exact;
  // Run from a script, the command was not announced. Guess only where there is no rival.
  const [newest] = candidates;
  const peers = candidates.filter(({ client }) => client === newest.client);
  if (peers.some(({ session }) => session !== newest.session)) return undefined;
  return peers.some(({ agent }) => agent !== newest.agent) ? { ...newest, agent: null } : newest;
}
