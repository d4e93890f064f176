/**
 * The `project-lock` command line.
 *
 * @module
 */

import { main } from "./lib/commands/main.ts";
import { exitWhenDone } from "./lib/exit.ts";

exitWhenDone(await main(Deno.args));
