/** Task ids. Every spelling of one id gives one lock. @module */

import { quoted } from "../text.ts";
import { usage } from "../usage.ts";

const NUMBERED = /^t?(\d+(?:_\d+)?)$/;
const SAFE_NAME = /^[a-z0-9][a-z0-9._-]{0,99}$/;

/** `t42`, `042` and `42` are `42`; `Deploy` is `deploy`. */
export function normalId(spelling: string): string {
  const lower = spelling.toLowerCase();
  return NUMBERED.exec(lower)?.[1].replace(/(?<!\d)0+(?=\d)/g, "") ?? lower;
}

export function parseId(given: string | number): string {
  const id = normalId(String(given).trim());
  if (SAFE_NAME.test(id)) return id;
  const rule = `a number such as 42 or 42_3, or a name of up to 100 letters, digits, ".", "_" and "-"`;
  throw usage(`A task id is ${rule}, not ${quoted(String(given))}`);
}

export function labelOf(id: string): string {
  return NUMBERED.test(id) ? `t${id}` : id;
}

export function fileOf(id: string): string {
  return `t${id}_lock.yaml`;
}

/** The task that a file locks. `ait lock` keeps ids as typed, so `t042_lock.yaml` and `tt42_lock.yaml` lock 42. */
export function idOfFile(file: string): string | undefined {
  const spelling = /^t(.+)_lock\.yaml$/.exec(file)?.[1];
  return spelling && normalId(spelling);
}
