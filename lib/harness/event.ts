/** A payload to an event. @module */

import { canonical } from "../checkout/paths.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { Adapter, Moment } from "./adapter.ts";
import { readToolCall, textIn, type ToolCall } from "./tools.ts";

export interface HookEvent {
  readonly moment: Moment;
  /** The client's own name for it. */
  readonly name: string;
  readonly session: string;
  readonly agent?: string;
  readonly cwd: string;
  readonly project: string;
  readonly pid?: number;
  readonly call?: ToolCall;
  /** How long a finished call ran, in milliseconds, where the client says. */
  readonly duration?: number;
  /** When the client says that it sent this, in epoch milliseconds. */
  readonly sentAt?: number;
  /** This start or end is one half of a `/clear`. */
  readonly cleared: boolean;
  /** What goes on after a stop, where the client says. */
  readonly background?: { readonly agents: readonly string[]; readonly commands: readonly string[] };
}

/** Every client's event names, in lower case. A subagent starts and stops as a session does. */
const NAMES: Record<Moment, readonly string[]> = {
  "start": ["sessionstart", "subagentstart", "session.created"],
  "prompt": ["userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt", "beforeagent", "chat.message"],
  "before-tool": ["pretooluse", "beforetool", "tool.execute.before"],
  "after-tool": ["posttooluse", "posttoolusefailure", "aftertool", "tool.execute.after"],
  "stop": ["stop", "subagentstop", "agentstop", "afteragent", "interrupt", "session.idle"],
  "end": ["sessionend", "session.deleted"],
};

/** Stands for a caller whose payload names no session. It holds nothing, so every hold is foreign to it. */
export const NAMELESS = "(no session)";

export function momentOf(event: string): Moment | undefined {
  return (Object.keys(NAMES) as Moment[]).find((moment) => NAMES[moment].includes(event.toLowerCase()));
}

/** Absent for an event that is none of our business. `named` is for clients whose payloads do not name the event. */
export function readEvent(adapter: Adapter, payload: JsonObject, named?: string): HookEvent | undefined {
  const envelope = adapter.open(payload);
  const name = textIn(envelope.event) ?? named ?? (envelope.tool ? "PreToolUse" : undefined);
  if (!name) throw new Error("The payload names no event");
  const moment = momentOf(name);
  const [own, parent] = [textIn(envelope.session), textIn(envelope.parent)];
  const agent = textIn(envelope.agent) ?? (parent && own);
  if (!moment || (!agent && /^subagent/i.test(name))) return undefined;

  const cwd = canonical(textIn(envelope.cwd) ?? ".");
  const project = textIn(envelope.project);
  return {
    moment,
    name,
    session: parent ?? own ?? NAMELESS,
    agent,
    cwd,
    project: project ? canonical(project, cwd) : cwd,
    pid: Number(envelope.pid) || undefined,
    call: moment.endsWith("-tool") ? readToolCall(envelope, cwd) : undefined,
    duration: Number(payload.duration_ms) || undefined,
    sentAt: Number(payload.timestamp) || Date.parse(textIn(payload.timestamp) ?? "") || undefined,
    cleared: (payload.source ?? payload.reason) === "clear",
    background: Array.isArray(payload.background_tasks) ? stillRunning(payload.background_tasks) : undefined,
  };
}

function stillRunning(tasks: unknown[]): HookEvent["background"] {
  const running = tasks.filter(isObject).filter(({ status }) => status === undefined || status === "running");
  return {
    agents: running.flatMap(({ type, id }) => type === "subagent" ? textIn(id) ?? [] : []),
    commands: running.flatMap(({ command }) => textIn(command) ?? []),
  };
}
