/** The options that several lock commands share. @module */

import type { AcquireOptions, Strategy } from "../api/locks.ts";
import { parseSeconds } from "../duration.ts";
import { STRATEGIES } from "../holds/marker.ts";
import { usage } from "../usage.ts";
import type { Invocation, Option } from "./command.ts";

export const SESSION_OPTION: Option = { value: "ID", about: "The session to act for (default: the calling agent's)" };
export const LOCK_ID_OPTION: Option = { value: "ID", about: "Proves ownership; the holding session needs none" };
export const THRESHOLD_OPTION: Option = {
  value: "DURATION",
  about: "Advise waiting up to this much time left (default 5m)",
};

export const HOLDER_OPTIONS: Record<string, Option> = {
  strategy: { value: "NAME", choices: STRATEGIES, about: "What others should do (default auto)" },
  owner: { value: "NAME", about: "Who you are (default USER@HOST)" },
  session: SESSION_OPTION,
};

export const QUEUE_OPTION: Option = {
  value: "DURATION",
  optional: true,
  about: "Queue for a held lock (default: no time limit)",
};

export function holderOptions({ has, value }: Invocation): Omit<AcquireOptions, "reason" | "duration"> {
  return {
    strategy: value("strategy") as Strategy | undefined,
    owner: value("owner"),
    session: value("session"),
    wait: value("wait") || has("wait"),
  };
}

export function required({ value }: Invocation, option: string, example: string): string {
  const given = value(option);
  if (given === undefined) throw usage(`--${option} is required, as in --${option} ${example}`);
  return given;
}

/** `--interval` in milliseconds. A bare number counts seconds. */
export function intervalOf({ value }: Invocation): number | undefined {
  const text = value("interval");
  return text === undefined ? undefined : parseSeconds(text, "interval");
}
