import { WINDOWS } from "../checkout/paths.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { isInForeground } from "../holds/liveness.ts";
import { quoted } from "../text.ts";

const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;

// A Windows console signals the command itself, and `kill` there would end it without its clean-up.
const FORWARDED: readonly Deno.Signal[] = WINDOWS
  ? []
  : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];
const FROM_KEYBOARD: readonly Deno.Signal[] = ["SIGINT", "SIGQUIT"];

/** Runs a command on our own streams, passing signals on, and returns its status as a shell would. */
export async function runChild([program, ...args]: readonly string[], env: Record<string, string>): Promise<number> {
  using listeners = new DisposableStack();
  for (const signal of FORWARDED) {
    const forward = () => {
      // The terminal has sent it to the command too, and many programs take a second one as "skip the clean-up".
      if (!(FROM_KEYBOARD.includes(signal) && isInForeground())) child.kill(signal);
    };
    Deno.addSignalListener(signal, forward);
    listeners.defer(() => Deno.removeSignalListener(signal, forward));
  }
  const child = spawn(program, args, env);
  return (await child.status).code;
}

function spawn(program: string, args: string[], env: Record<string, string>): Deno.ChildProcess {
  try {
    return new Deno.Command(program, { args, env, stdin: "inherit", stdout: "inherit", stderr: "inherit" }).spawn();
  } catch (error) {
    const missing = error instanceof Deno.errors.NotFound;
    const cause = missing ? "there is no such command" : messageOf(error);
    throw new ProjectLockError(
      "failed",
      `Cannot run ${quoted(program)}: ${cause}`,
      missing ? NOT_FOUND : NOT_EXECUTABLE,
    );
  }
}
