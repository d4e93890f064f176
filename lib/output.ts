/** Writes to stdout and stderr, for the commands and the hook. @module */

import { canonicalJson } from "./json.ts";
import { inline } from "./text.ts";

let readerGone = false;

/** Whether whoever read our output has closed the pipe, as `| head` does. */
export function isReaderGone(): boolean {
  return readerGone;
}

/** Prints text that is ours alone, or was made safe before its escapes were added. */
export function printRaw(text: string | Uint8Array, stream: typeof Deno.stdout = Deno.stdout): void {
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  try {
    for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    readerGone = true;
  }
}

/** Prints lines on stdout. Each stays one line, whatever text it holds. */
export function print(...lines: string[]): void {
  printRaw(asLines(lines));
}

/** Prints lines on stderr. Each stays one line, whatever text it holds. */
export function warn(...lines: string[]): void {
  printRaw(asLines(lines), Deno.stderr);
}

export function printJson(value: unknown): void {
  printRaw(`${canonicalJson(value, 2)}\n`);
}

function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${inline(line)}\n`).join("");
}
