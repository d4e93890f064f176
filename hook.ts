/**
 * The hook that coding agents' clients run around each tool call. `project-lock install` wires it.
 *
 * @module
 */

import { runHook } from "./lib/hook/main.ts";

// `parseArgs` would load node:util, which takes as long as all else that the hook does.
const option = (name: string) => Deno.args.includes(name) ? Deno.args[Deno.args.indexOf(name) + 1] : undefined;

// No stack is ever shown, and each file that is not there would cost one.
Error.stackTraceLimit = 0;
const moment = await runHook({
  client: option("--client"),
  event: option("--event"),
  stateDirectory: option("--state-dir"),
  cli: option("--cli"),
  detached: Deno.args.includes("--detached"),
});
// Deno caches compiled code as it winds down. No tool call waits for that: other events will do.
if (moment === "before-tool") Deno.exit(0);
