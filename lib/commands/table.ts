import type { Command } from "./command.ts";

/** Every command, in the order `--help` lists them. Each is loaded only when it is needed. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ command: Command }>>> = {};
