/** Finds and runs other programs. @module */

import { childOf, processEnvironment, WINDOWS } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";
import { ifPresent, ifReadable } from "../files.ts";
import { quoted } from "../text.ts";

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end, with `input` on its stdin. Its output comes back trimmed. */
export async function runProgram(
  [program, ...args]: readonly string[],
  { input = "", ...options }: Pick<Deno.CommandOptions, "cwd" | "env" | "signal"> & { input?: string } = {},
): Promise<Outcome> {
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const command = new Deno.Command(program, { args, ...options, ...streams, env: { NO_COLOR: "1", ...options.env } });
  const child = ifPresent(() => command.spawn());
  if (!child) throw new ProjectLockError("failed", `Cannot run ${quoted(program)}: there is no such command`);
  // A program may end without reading its input.
  const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout).trim(), stderr: decoder.decode(stderr).trim() };
}

/** Whether a later shell will find `name`. What npx and npm scripts add to PATH is gone by then. */
export function isOnPath(name: string): boolean {
  const directories = processEnvironment("PATH")?.split(WINDOWS ? ";" : ":") ?? [];
  const names = WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return directories
    .filter((directory) => directory && !/node_modules[\\/]\.bin[\\/]?$/.test(directory))
    .some((directory) => names.some((file) => ifReadable(() => Deno.statSync(childOf(directory, file)))?.isFile));
}
