/**
 * The hook that coding agents' clients run around each tool call. `project-lock install` wires it.
 *
 * @module
 */

import { runHook } from "./lib/hook/main.ts";

// `parseArgs` would load node:util, which takes a quarter of the time that the hook has.
const option = (name: string) => Deno.args.includes(name) ? Deno.args[Deno.args.indexOf(name) + 1] : undefined;

await runHook({
  client: option("--client"),
  event: option("--event"),
  stateDirectory: option("--state-dir"),
  cli: option("--cli"),
});
Deno.exit(0);
