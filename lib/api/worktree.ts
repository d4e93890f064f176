/** The way out of a held checkout: a worktree of one's own. @module */

import { childOf } from "../checkout/paths.ts";
import { checkoutAt, rootOfGitDir } from "../checkout/repository.ts";
import type { Duration } from "../duration.ts";
import { ProjectLockError } from "../errors.ts";
import { lstat } from "../files.ts";
import { excludeFromGit } from "../holds/lock_files.ts";
import { runProgram } from "../install/programs.ts";
import { quoted } from "../text.ts";
import { usage } from "../usage.ts";
import { addWarning } from "../warnings.ts";
import { acquire, type AcquireOptions, type LockHandle, validate } from "./acquire.ts";
import { projectRoot } from "./status.ts";

/** Options of {@link createWorktree}. */
export interface WorktreeOptions extends Pick<AcquireOptions, "owner" | "ownerPid" | "session" | "strategy"> {
  /** Names the branch and the directory. Defaults to a fresh name. */
  readonly name?: string;
  /** The checkout whose `HEAD` the branch starts from. Defaults to the current one. */
  readonly from?: string;
  /** What it is for. Defaults to `working on <name>`. */
  readonly reason?: string;
  /** How long the work should take. Defaults to an hour. */
  readonly duration?: Duration;
}

const FOLDER = ".worktrees";
const SEALED = /Read-only file system|Operation not permitted/;
const SANDBOX = "\nAn agent's sandbox protects .git. Ask the person's approval to run this command outside it.";

/**
 * Creates a branch and the worktree `<main checkout>/.worktrees/<name>`, and locks it. The lock's `record.root` is
 * its path. Releasing the lock leaves both in place. Needs permission to run Git.
 */
export async function createWorktree(options: WorktreeOptions = {}): Promise<LockHandle> {
  const { name = `work-${crypto.randomUUID().slice(0, 6)}`, from = "." } = options;
  const terms = { ...options, reason: options.reason ?? `working on ${name}`, duration: options.duration ?? "1h" };
  validate(terms);
  const source = checkoutAt(projectRoot(from));
  if (!source) throw usage(`${quoted(from)} is not in a Git checkout`);
  const git = (...args: string[]) => runProgram(["git", ...args], { cwd: source.root });
  if ((await git("check-ref-format", "--branch", name)).stdout !== name || !name) {
    throw usage(`${quoted(name)} cannot be the name of a branch`);
  }

  const path = childOf(rootOfGitDir(source.commonDir) ?? source.root, `${FOLDER}/${name}`);
  if (lstat(path)) throw new ProjectLockError("failed", `${quoted(path)} exists already: choose another name`);
  excludeFromGit(source.root, `/${FOLDER}/`);
  const failure = (stderr: string) =>
    new ProjectLockError("failed", `Git could not add the worktree: ${stderr}${SEALED.test(stderr) ? SANDBOX : ""}`);
  const branched = await git("branch", name);
  if (branched.code !== 0) throw failure(branched.stderr);
  const { code, stderr } = await git("worktree", "add", "--quiet", path, name);
  if (code !== 0 && !checkoutAt(path)) {
    await git("branch", "-d", name);
    throw failure(stderr);
  }
  if (code !== 0) addWarning(`The worktree is there, but Git's post-checkout hook failed: ${stderr}`);
  return acquire(path, terms);
}
