/**
 * Ends the process once nothing is left to do. At once would be too early for Deno to cache the compiled script, and
 * to let it wind down by itself takes several milliseconds.
 */
export function exitWhenDone(code: number): void {
  addEventListener("beforeunload", () => Deno.exit(code));
}
