/**
 * Ends the process after one turn of the event loop, in which Deno caches the compiled script. To let it wind down by
 * itself would take several milliseconds, and for ever after a read from the terminal.
 */
export function exitSoon(code: number): void {
  const exit = () => Deno.exit(code);
  // Any asynchronous operation gives that turn. A timer takes 5 ms to set up.
  Deno.stat("/").then(exit, exit);
}
