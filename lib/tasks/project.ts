/** The repository that a task operation runs in. @module */

import { canonical, processEnvironment } from "../checkout/paths.ts";
import { findCheckout } from "../checkout/repository.ts";
import { parseDuration, SECOND } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { quoted } from "../text.ts";
import { addWarning } from "../warnings.ts";
import { type Branch, privateBranch, remoteBranch } from "./branch.ts";
import { branchError } from "./errors.ts";
import { complaint, Git } from "./git.ts";
import type { TaskOptions } from "./types.ts";

const DEFAULT_TIMEOUT = 30 * SECOND;

export interface Project {
  readonly root: string;
  readonly commonDir: string;
  readonly config: ReadonlyMap<string, string>;
  readonly git: Git;
  readonly branch: Branch;
  readonly notice: (text: string) => void;
}

export async function openProject(options: TaskOptions): Promise<Project> {
  const cwd = canonical(options.cwd ?? ".");
  const timeout = options.timeout === undefined ? usualTimeout() : parseDuration(options.timeout, "timeout");
  const git = new Git({ cwd, timeout, signal: options.signal, debug: options.onDebug ?? (() => {}) });
  const [found, listed] = await Promise.all([
    git.attempt(["rev-parse", "--git-common-dir"]),
    git.attempt(["config", "--list", "-z"]),
  ]);
  const failed = [found, listed].find(({ ok }) => !ok);
  if (failed) throw branchError("notSetUp", `Task locks need a Git repository at ${quoted(cwd)}: ${complaint(failed)}`);

  const config = new Map(
    listed.stdout.split("\0").map((entry) => {
      const [key, ...value] = entry.split("\n");
      return [key, value.join("\n")];
    }),
  );
  const notice = options.onNotice ?? (() => {});
  const remote = chooseRemote(config, options.remote);
  if (!remote) notice("No Git remote: task locks are private to this repository and its worktrees");
  return {
    root: findCheckout(cwd)?.root ?? cwd,
    commonDir: canonical(found.stdout.replace(/\r?\n$/, ""), cwd),
    config,
    git,
    branch: remote ? remoteBranch(git, remote, config) : privateBranch(git),
    notice,
  };
}

function usualTimeout(): number {
  try {
    return parseDuration(processEnvironment("PROJECT_LOCK_TASK_TIMEOUT") ?? DEFAULT_TIMEOUT, "value");
  } catch (error) {
    addWarning(`Ignored PROJECT_LOCK_TASK_TIMEOUT and used the default: ${messageOf(error)}`);
    return DEFAULT_TIMEOUT;
  }
}

function chooseRemote(config: ReadonlyMap<string, string>, wanted: string | undefined): string | undefined {
  const remotes = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  if (wanted === undefined && !remotes.length) return undefined;
  const name = wanted ?? "origin";
  if (remotes.includes(name)) return name;
  const choice = remotes.length ? `. Name one with --remote: ${remotes.join(", ")}` : "";
  throw branchError("notSetUp", `There is no Git remote ${quoted(name)}${choice}`);
}
