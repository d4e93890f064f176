/** A command line to the effects it would have. Reads the disk, changes nothing, and never throws or hangs. @module */

import { parse } from "unbash";
import type { Environment } from "../checkout/paths.ts";
import { Budget, MOST_CHARACTERS, PastLimit, Unparsable } from "./budget.ts";
import { assumeTheWorst } from "./cautious.ts";
import { Disk } from "./disk.ts";
import type { Effect } from "./effects.ts";
import { runSubshell } from "./interpret.ts";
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
  /** Told of a fault of ours. The answer is then the cautious one, as for a command past a limit. */
  readonly onFault?: (error: unknown) => void;
}

export function analyse(command: string, { cwd, env, dialect, readOnly = [], onFault }: ShellContext): Effect[] {
  const start = () => Shell.start({ command, disk: new Disk(new Budget()), env, readOnly }, cwd);
  const shell = start();
  try {
    if (command.length > MOST_CHARACTERS) throw new PastLimit("The command is too long to follow");
    const source = command.replaceAll("\r\n", "\n").replace(/^\ufeff/, "");
    if (dialect === "powershell") followPowerShell(source, shell);
    else followBash(source, shell);
    return shell.disk.effects;
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof Unparsable)) onFault?.(error);
    const cautious = start();
    assumeTheWorst(command, cautious);
    return [...shell.disk.effects, ...cautious.disk.effects];
  }
}

/** The lines before a syntax error still run, and what Bash rejects may be good zsh: so follow all that was parsed. */
function followBash(source: string, shell: Shell): void {
  const script = parse(source);
  if (shell.get("SHELL")?.endsWith("zsh")) shell.remember({ options: ["globstar"] });
  runSubshell(script.commands, shell, { input: new Input() });
  if (script.errors?.length) throw new Unparsable(script.errors[0].message);
}
