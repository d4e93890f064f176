/**
 * The `project-lock` command line.
 *
 * @module
 */

import { main } from "./lib/commands/main.ts";
import { exitSoon } from "./lib/exit.ts";

exitSoon(await main(Deno.args));
