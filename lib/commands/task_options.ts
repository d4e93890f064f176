/** What the commands that talk to the remote have in common. @module */

import { WINDOWS } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";
import type { LockTaskOptions } from "../tasks/api.ts";
import { wholeNumber } from "../tasks/record.ts";
import { quoted } from "../text.ts";
import type { Invocation, Option } from "./command.ts";
import { warn } from "./output.ts";
import { usage } from "./parse.ts";

export const REMOTE_OPTIONS: Record<string, Option> = {
  email: { value: "EMAIL", about: "Who you are (default: userconfig.yaml, emails.txt, then Git's user.email)" },
  remote: { value: "NAME", about: "The Git remote that holds task locks (default origin)" },
  debug: { about: "Print each Git command and retry on stderr" },
};

export function taskOptions({ has, value }: Invocation, signal: AbortSignal): LockTaskOptions {
  const token = value("token");
  if (token !== undefined && !wholeNumber(token)) {
    throw usage(`--token must be a whole number above zero, not ${quoted(token)}`);
  }
  const told = new Set<string>();
  return {
    email: value("email"),
    remote: value("remote"),
    reason: value("reason"),
    wait: has("wait") ? value("wait") || "5m" : undefined,
    force: has("force"),
    token: wholeNumber(token),
    reserve: true,
    signal,
    onNotice(notice) {
      if (!told.has(notice)) warn(`project-lock: ${notice}`);
      told.add(notice);
    },
    onDebug: has("debug") ? (line) => warn(`[debug] ${line}`) : undefined,
  };
}

/** Turns Ctrl-C and termination into an abort. Git runs outside our process group, and would not hear of them. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const exitCodes = WINDOWS ? { SIGINT: 130 } : { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
  const listeners = Object.entries(exitCodes).map(([name, exitCode]) =>
    [
      name as Deno.Signal,
      () => controller.abort(new ProjectLockError("failed", `Stopped by ${name}`, exitCode)),
    ] as const
  );
  for (const [name, listener] of listeners) Deno.addSignalListener(name, listener);
  try {
    return await work(controller.signal);
  } finally {
    for (const [name, listener] of listeners) Deno.removeSignalListener(name, listener);
  }
}
