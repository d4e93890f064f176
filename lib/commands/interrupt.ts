import { WINDOWS } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";

/** Turns Ctrl-C and termination into an abort. Git runs outside our process group, and would not hear of them. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const exitCodes = WINDOWS ? { SIGINT: 130 } : { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
  const listeners = Object.entries(exitCodes).map(([name, exitCode]) =>
    [
      name as Deno.Signal,
      () => controller.abort(new ProjectLockError("failed", `Stopped by ${name}`, exitCode)),
    ] as const
  );
  for (const [name, listener] of listeners) Deno.addSignalListener(name, listener);
  try {
    return await work(controller.signal);
  } finally {
    for (const [name, listener] of listeners) Deno.removeSignalListener(name, listener);
  }
}
