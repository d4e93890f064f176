/** A command line to the effects it would have. Reads the disk, changes nothing, and never throws or hangs. @module */

import { parse } from "unbash";
import type { Environment } from "../checkout/paths.ts";
import { runSubshell } from "./bash/interpret.ts";
import { Budget, MOST_CHARACTERS, PastLimit, Unparsable } from "./budget.ts";
import { assumeTheWorst } from "./cautious.ts";
import { Disk } from "./disk.ts";
import type { Effect } from "./effects.ts";
import { Ledger } from "./ledger.ts";
import { followPowerShell } from "./powershell.ts";
import { Shell } from "./shell.ts";
import { Input } from "./streams.ts";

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

export function analyse(command: string, context: ShellContext): Effect[] {
  const shell = startShell(command, context);
  try {
    if (command.length > MOST_CHARACTERS) throw new PastLimit("The command is too long to follow");
    const source = command.slice(command[0] === "\ufeff" ? 1 : 0).replaceAll("\r\n", "\n");
    if (context.dialect === "powershell") followPowerShell(source, shell);
    else followBash(source, shell);
    return shell.ledger.effects;
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof Unparsable)) context.onFault?.(error);
    const cautious = startShell(command, context); // The first one's budget may be spent.
    assumeTheWorst(command, cautious);
    return [...shell.ledger.effects, ...cautious.ledger.effects];
  }
}

function startShell(command: string, { cwd, env, readOnly = [] }: ShellContext): Shell {
  const budget = new Budget(), disk = new Disk(budget);
  const git = { checkouts: new Map(), branches: new Map(), settings: [] };
  return Shell.start({ command, env, readOnly, budget, disk, ledger: new Ledger(disk), git }, cwd);
}

/** The lines before a syntax error still run, and what Bash rejects may be good zsh: so follow all that was parsed. */
function followBash(source: string, shell: Shell): void {
  const script = parse(source);
  if (shell.get("SHELL")?.endsWith("zsh")) shell.remember({ options: ["globstar"] });
  runSubshell(script.commands, shell, { input: new Input() });
  if (script.errors?.length) throw new Unparsable(script.errors[0].message);
}
