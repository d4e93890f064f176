/**
 * The installed copy of project-lock and of the Deno that runs it.
 *
 * Hooks name only this copy, so they outlive an npx cache, a package upgrade and a change of the user's own Deno. It
 * lies outside the state directory, so the hook cannot rewrite itself.
 *
 * @module
 */

import {
  absolute,
  canonical,
  childOf,
  homeDirectory,
  isWithin,
  processEnvironment,
  WINDOWS,
} from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";
import { listDirectory, lstat } from "../files.ts";
import { stateDirectory } from "../holds/state_directory.ts";
import { shellCommand } from "../text.ts";
import { type Change, copyProgram, makePrivateDirectory, removal, setText } from "./change.ts";
import { refillCache, V8_FLAGS } from "./hook_cache.ts";
import { isOnPath } from "./programs.ts";
import { HOOK_ENTRY, HOOK_PART, scripts } from "./scripts.ts";

const EXE = WINDOWS ? ".exe" : "";

/** Keeps the lock file of the project being worked on, and the network, out of our start-up. */
export const DENO_RUN: readonly string[] = ["run", "--no-lock", "--no-remote", "--no-npm"];

/** The directory that `variable` names, or else `fallback` in the home directory. */
export function userDirectory(variable: string, fallback = ""): string {
  const named = processEnvironment(variable);
  if (named && /^(?:[a-z]:)?[\\/]/i.test(named)) return absolute(named, "/");
  const home = homeDirectory();
  if (!home) throw new ProjectLockError("failed", "HOME is not set, so there is nowhere to install");
  return absolute(fallback, home);
}

type Installed = "directory" | "deno" | "hook" | "hookCache" | "cli" | "launcher" | "permissions";

export function runtimePaths(): Record<Installed, string> {
  const directory = WINDOWS
    ? childOf(userDirectory("LOCALAPPDATA", "AppData/Local"), "Programs/project-lock")
    : childOf(userDirectory("XDG_DATA_HOME", ".local/share"), "project-lock");
  return {
    directory,
    deno: `${directory}/deno${EXE}`,
    // As .mjs, no package.json further up can turn them into CommonJS.
    hook: `${directory}/${HOOK_ENTRY}`,
    hookCache: `${directory}/cache`,
    cli: `${directory}/cli.mjs`,
    launcher: `${directory}/bin/project-lock${Deno.build.standalone ? EXE : ""}`,
    permissions: `${directory}/permissions.json`,
  };
}

/** A project-lock command line that will work in a later shell. */
export function ownCommand(...words: string[]): string {
  return shellCommand(isOnPath("project-lock") ? "project-lock" : runtimePaths().launcher, ...words);
}

/** What it takes for the installed copy to be this one. */
export async function runtimeChanges(): Promise<Change[]> {
  const { directory, deno, hook, hookCache, cli, launcher, permissions } = runtimePaths();
  const state = stateDirectory();
  if (isWithin(canonical(directory), canonical(state))) {
    throw new ProjectLockError("usage", `The state directory ${state} holds ${directory}: choose one of its own`);
  }
  if (Deno.build.standalone) return [...makePrivateDirectory(state), ...copyProgram(Deno.execPath(), launcher)];

  const code = await scripts();
  const stale = listDirectory(directory).filter(({ name }) => HOOK_PART.test(name) && !(name in code.hook));
  const flags = [...DENO_RUN, "--no-config", "-A"];
  const script = `#!/bin/sh\nexport DENO_NO_UPDATE_CHECK=1\nexec ${shellCommand(deno, ...flags, cli)} "$@"\n`;
  const writable = `${JSON.stringify({ permissions: { default: { write: [state] } } })}\n`;
  const renewed = [
    ...copyProgram(Deno.execPath(), deno),
    ...Object.entries(code.hook).flatMap(([name, text]) => setText(`${directory}/${name}`, text)),
  ];
  // With no payload, the hook does nothing.
  const parts = Object.keys(code.hook).filter((name) => HOOK_PART.test(name));
  const loadAll = [deno, ...flags, V8_FLAGS, ...parts.map((name) => `--preload=${directory}/${name}`), hook];
  return [
    ...makePrivateDirectory(state),
    ...renewed,
    ...renewed.length || !lstat(hookCache) ? [refillCache(hookCache, loadAll)] : [],
    ...stale.flatMap(({ name }) => removal(`${directory}/${name}`)),
    ...setText(cli, code.cli),
    ...setText(launcher, script, { executable: true }),
    ...WINDOWS ? setText(`${launcher}.cmd`, `@"%~dp0..\\deno.exe" ${flags.join(" ")} "%~dp0..\\cli.mjs" %*\r\n`) : [],
    ...state.includes(",") ? setText(permissions, writable) : [],
  ];
}
