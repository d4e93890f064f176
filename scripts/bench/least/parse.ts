/** The least that a hook for shell commands can do: also parse the command. @module */

import { parse } from "unbash";
import { payload } from "./record.ts";

if (!parse(payload.tool_input.command).commands.length) Deno.exit(1);
