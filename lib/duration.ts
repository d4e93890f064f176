import { ProjectLockError } from "./errors.ts";
import { quoted } from "./text.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
const LONGEST = 365 * DAY;

/** Milliseconds, or text such as `"90s"`, `"1.5h"` or `"1h30m"`. */
export type Duration = number | string;

/** The duration in milliseconds. `what` names it in the error. */
export function parseDuration(duration: Duration, what = "duration"): number {
  const milliseconds = typeof duration === "number" ? duration : sumOfParts(duration.trim().toLowerCase());
  if (milliseconds > 0 && milliseconds <= LONGEST) return milliseconds;
  const rule = Number.isNaN(milliseconds) ? "look like 30s, 5m, 1h30m or 2d" : "be above zero and at most 365d";
  throw new ProjectLockError("usage", `The ${what} must ${rule}, not ${quoted(String(duration))}`);
}

/** Like {@link parseDuration}, but a bare number counts seconds. */
export function parseSeconds(text: string, what: string): number {
  return parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text, what);
}

function sumOfParts(text: string): number {
  let total = 0;
  const rest = text.replace(/(\d+(?:\.\d*)?|\.\d+) ?([dhms]) ?/gy, (_, amount: string, unit: string) => {
    total += Number(amount) * UNITS[unit];
    return "";
  });
  return text && !rest ? total : NaN;
}

/** The two largest units of a span, as in `1h30m`. */
export function formatDuration(milliseconds: number): string {
  let left = Math.max(0, Math.round(milliseconds / SECOND)) * SECOND;
  const parts: string[] = [];
  for (const [unit, size] of Object.entries(UNITS)) {
    if (parts.length || left >= size) parts.push(left >= size ? `${Math.floor(left / size)}${unit}` : "");
    left %= size;
  }
  return parts.slice(0, 2).join("") || "0s";
}
