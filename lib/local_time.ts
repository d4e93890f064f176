import { MINUTE } from "./duration.ts";

/** `YYYY-MM-DD HH:MM:SS` on this machine's clock. */
export function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * MINUTE);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
