/** A command line to the effects it would have. Reads the disk, changes nothing, and never throws or hangs. @module */

import type { Environment } from "../checkout/paths.ts";
import { Budget, MOST_CHARACTERS } from "./budget.ts";
import { assumeTheWorst } from "./cautious.ts";
import { Disk } from "./disk.ts";
import type { Effect } from "./effects.ts";
import { parseScript, runSubshell } from "./interpret.ts";
import { followPowerShell } from "./powershell.ts";
import { Input, Shell } from "./state.ts";

/** Where and how a command would run. */
export interface ShellContext {
  /** An absolute path. */
  readonly cwd: string;
  /** The variables it inherits. */
  readonly env: Environment;
  /** Bash by default. */
  readonly dialect?: "bash" | "powershell";
  /** Commands that the user declares to write nothing, by their first words: "mytool", "just status". */
  readonly readOnly?: readonly string[];
}

export function analyse(command: string, { cwd, env, dialect, readOnly = [] }: ShellContext): Effect[] {
  const start = () => Shell.start({ disk: new Disk(new Budget()), env, readOnly }, cwd);
  const shell = start();
  try {
    if (command.length > MOST_CHARACTERS) throw new RangeError("The command is too long to follow");
    const source = command.replaceAll("\r\n", "\n").replace(/^\ufeff/, "");
    if (dialect === "powershell") followPowerShell(source, shell);
    else runSubshell(parseScript(source, shell), shell, { input: new Input() });
    return shell.disk.effects;
  } catch {
    // Bad syntax, a limit, or a fault of ours: keep what was found, and be cautious about the rest.
    const cautious = start();
    assumeTheWorst(command, cautious);
    return [...shell.disk.effects, ...cautious.disk.effects];
  }
}
