/** What the commands that talk to the remote have in common. @module */

import { warn } from "../output.ts";
import type { LockTaskOptions } from "../tasks/api.ts";
import type { Invocation, Option } from "./command.ts";

export const REMOTE_OPTIONS: Record<string, Option> = {
  email: { value: "EMAIL", about: "Who you are (default: userconfig.yaml, emails.txt, then Git's user.email)" },
  remote: { value: "NAME", about: "The Git remote that holds task locks (default origin)" },
  debug: { about: "Print each Git command and retry on stderr" },
};

export function taskOptions({ has, value, number }: Invocation, signal: AbortSignal): LockTaskOptions {
  const told = new Set<string>();
  return {
    email: value("email"),
    remote: value("remote"),
    reason: value("reason"),
    wait: has("wait") ? value("wait") || "5m" : undefined,
    force: has("force"),
    token: number("token"),
    reserve: true,
    signal,
    onNotice(notice) {
      if (!told.has(notice)) warn(`project-lock: ${notice}`);
      told.add(notice);
    },
    onDebug: has("debug") ? (line) => warn(`[debug] ${line}`) : undefined,
  };
}
