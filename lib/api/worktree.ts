/** The way out of a held checkout: a worktree of one's own. @module */

import { childOf } from "../checkout/paths.ts";
import { checkoutAt, rootOfGitDir } from "../checkout/repository.ts";
import type { Duration } from "../duration.ts";
import { ProjectLockError } from "../errors.ts";
import { lstat } from "../files.ts";
import { identifyCaller } from "../holds/caller.ts";
import { claimLease } from "../holds/leases.ts";
import { excludeFromGit } from "../holds/lock_files.ts";
import type { LockRecord } from "../holds/marker.ts";
import { readSession } from "../holds/sessions.ts";
import { withStore } from "../holds/store.ts";
import { runProgram } from "../install/programs.ts";
import { loadSettings } from "../settings.ts";
import { quoted } from "../text.ts";
import { usage } from "../usage.ts";
import { addWarning } from "../warnings.ts";
import { acquire, type AcquireOptions, type LockHandle, requireValidTerms } from "./acquire.ts";
import { projectRoot } from "./root.ts";
import { leaseRecord } from "./status.ts";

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
  const { name = freshName(), from } = options;
  const terms = { ...options, reason: options.reason ?? `working on ${name}`, duration: options.duration ?? "1h" };
  requireValidTerms(terms);
  return acquire(await addWorktree(name, from), terms);
}

/**
 * Creates the worktree under a lease, which ends by itself: an agent that only follows a refusal's advice must not
 * leave a lock for the next session to run into. Does nothing unless the hook is there to end the lease.
 */
export async function leaseWorktree(options: WorktreeOptions): Promise<LockRecord | undefined> {
  const { name = freshName(), from } = options;
  const { claim, leaseTtl } = loadSettings(projectRoot(from));
  const session = withStore((store) => {
    const id = identifyCaller(store, options.session).session;
    return id && store.writable ? readSession(store, id, leaseTtl, Date.now()) : undefined;
  });
  if (session?.state !== "active" || claim === "explicit") return undefined;
  const lease = { root: await addWorktree(name, from), session, acquiredAt: Date.now() };
  withStore((store) => store.transaction(() => claimLease(store, lease.root, session.id, lease.acquiredAt)));
  return leaseRecord(lease);
}

function freshName(): string {
  return `work-${crypto.randomUUID().slice(0, 6)}`;
}

/** Returns the new worktree's root. */
async function addWorktree(name: string, from = "."): Promise<string> {
  const source = checkoutAt(projectRoot(from));
  if (!source) throw usage(`${quoted(from)} is not in a Git checkout`);
  const git = (...args: string[]) => runProgram(["git", ...args], { cwd: source.root });
  if ((await git("check-ref-format", "--branch", name)).stdout !== name || !name) {
    throw usage(`${quoted(name)} cannot be the name of a branch`);
  }
  if ((await git("rev-parse", "--verify", "--quiet", "HEAD")).code === 1) {
    throw new ProjectLockError("failed", `${quoted(source.root)} has no commit yet for a worktree to start from`);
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
  return projectRoot(path);
}
