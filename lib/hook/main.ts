/**
 * One run of the hook: a payload on stdin, an answer on stdout.
 *
 * Invariant: it never fails. A fault of its own lets the call through with a message for the person, and a store that
 * cannot be used still leaves markers in force.
 *
 * @module
 */

import { messageOf } from "../errors.ts";
import type { Adapter, Answer, Moment } from "../harness/adapter.ts";
import { adapterFor } from "../harness/detect.ts";
import { type HookEvent, readEvent } from "../harness/event.ts";
import { isObject, type JsonObject } from "../json.ts";
import { printRaw } from "../output.ts";
import { OUR_NAME } from "../policy/verdict.ts";
import { isOffEverywhere } from "../settings.ts";
import { inline } from "../text.ts";
import { addWarning, takeWarnings } from "../warnings.ts";
import type { Installation } from "./exchange.ts";
import { respond } from "./respond.ts";
import { State, type StateOptions } from "./state.ts";

export interface HookOptions extends StateOptions, Pick<Installation, "cli" | "detached"> {
  readonly client?: string;
  /** For clients whose payloads do not name the event. */
  readonly event?: string;
}

const LARGEST_PAYLOAD = 256 << 20;

/** Returns the moment that the payload told of. */
export async function runHook(options: HookOptions): Promise<Moment | undefined> {
  let adapter = adapterFor({}, options.client);
  let event: HookEvent | undefined;
  let answer: Answer = {};
  const state = new State(options);
  try {
    const payload = readPayload();
    if (!payload || isOffEverywhere()) return;
    adapter = adapterFor(payload, options.client);
    event = readEvent(adapter, payload, options.event);
    if (!event) return;
    answer = await state.use((store) => respond(store, event!, { ...options, adapter, openRescue: state.rescue }));
  } catch (error) {
    addWarning(`This call was not checked. ${messageOf(error)}`);
    state.logFault(messageOf(error));
  }
  send(adapter, event?.name ?? options.event ?? "PreToolUse", answer);
  return event?.moment;
}

function readPayload(): JsonObject | undefined {
  const buffer = new ArrayBuffer(1 << 16, { maxByteLength: LARGEST_PAYLOAD });
  let length = 0;
  for (let count; (count = Deno.stdin.readSync(new Uint8Array(buffer, length, buffer.byteLength - length)));) {
    length += count;
    if (length === LARGEST_PAYLOAD) throw new Error(`The payload is larger than ${LARGEST_PAYLOAD >> 20} MB`);
    if (length === buffer.byteLength) buffer.resize(length * 4);
  }
  const text = new TextDecoder().decode(new Uint8Array(buffer, 0, length));
  if (!text.trim()) return undefined;
  let payload;
  try {
    payload = JSON.parse(text);
  } catch {
    throw new Error("The payload is not valid JSON");
  }
  if (!isObject(payload)) throw new Error("The payload is not a JSON object");
  return Object.keys(payload).length ? payload : undefined;
}

function send(adapter: Adapter, event: string, answer: Answer): void {
  const warnings = [
    ...answer.warning ? [answer.warning] : [],
    ...takeWarnings().map((text) => `${OUR_NAME}: ${inline(text)}`),
  ];
  const warning = warnings.join("\n") || undefined;
  if (warning && adapter.aside) printRaw(`${JSON.stringify(adapter.aside(warning))}\n`);
  const reply = JSON.stringify(adapter.reply({ ...answer, warning }, event));
  if (reply !== "{}") printRaw(`${reply}\n`);
}
