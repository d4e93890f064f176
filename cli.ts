/**
 * The `project-lock` command line.
 *
 * @module
 */

import { main } from "./lib/commands/main.ts";

Deno.exit(await main(Deno.args));
