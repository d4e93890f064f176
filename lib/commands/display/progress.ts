import type { Status } from "../../api/locks.ts";
import { formatDuration } from "../../duration.ts";
import { printRaw, warn } from "../../output.ts";
import { quoted } from "../../text.ts";
import { evidenceOfAbandonment } from "./status_text.ts";
import { clip, isInteractive, screenSize } from "./terminal.ts";

const ERASE = "\x1b[K";

/**
 * Runs `work`, telling on stderr whom it waits for. A terminal gets one line with a clock. Anything else gets a line
 * when the holder changes, and again after each `interval`.
 */
export async function withProgress<T>(
  work: (onWait: (status: Status) => void) => Promise<T>,
  interval = Infinity,
): Promise<T> {
  const live = isInteractive(Deno.stderr);
  const start = performance.now();
  let told = { line: "", at: start };
  try {
    return await work((status) => {
      if (!status.locked) return;
      const now = performance.now();
      const queue = status.waiters ? `, ${status.waiters.length} in the queue` : "";
      const clock = live ? ` (${formatDuration(now - start)}${queue})` : "";
      // No wait ends such a lock. One that is being written looks damaged for a moment, and is not worth the alarm.
      const isLeft = status.kind === "lock" && evidenceOfAbandonment(status);
      const holder = `${isLeft ? "a lock left behind (see `project-lock check`) by " : ""}${quoted(status.lock.owner)}`;
      const line = `Waiting${clock} for ${holder}: ${quoted(status.lock.reason)}`;
      if (line === told.line && now - told.at < interval) return;
      told = { line, at: now };
      if (live) printRaw(`\r${clip(line, screenSize().columns - 1)}${ERASE}`, Deno.stderr);
      else warn(line);
    });
  } finally {
    if (live && told.line) printRaw(`\r${ERASE}`, Deno.stderr);
  }
}
