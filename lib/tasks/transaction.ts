/**
 * Changes the lock branch by compare-and-swap.
 *
 * Invariant: a plan's result is returned only if the branch really was as the plan saw it. A swap proves that for a
 * change, so the first attempt can start from the last known tip and skip the fetch. Every other answer needs a fetch.
 *
 * @module
 */

import { messageOf, ProjectLockError } from "../errors.ts";
import { pause } from "../pause.ts";
import { quoted } from "../text.ts";
import { BRANCH } from "./branch.ts";
import { branchError } from "./errors.ts";
import { complaint, type GitResult } from "./git.ts";
import type { Project } from "./project.ts";
import { type Change, type Snapshot, writeCommit } from "./snapshot.ts";

/** Each lost race is a rival's win, so this many rivals at once all get through. */
const MOST_RACES = 100;
/** Pushes that fail though the branch stands still. A rival's push in progress can cause one. */
const MOST_STALLS = 3;

export interface Step<T> {
  readonly result: T;
  readonly change?: Change;
}

export async function currentSnapshot(project: Project): Promise<Snapshot> {
  using _turn = await takeTurn(project);
  return await project.branch.fetch();
}

/** Applies `plan` until it lands. With `fresh`, the plan never sees a remembered tip. */
export async function transact<T>(project: Project, plan: (snapshot: Snapshot) => Step<T>, fresh = false): Promise<T> {
  const { git, branch } = project;
  using _turn = await takeTurn(project);
  const guess = fresh ? undefined : await guessFromMemory(project, plan);
  let snapshot = guess?.snapshot ?? await branch.fetch();
  let step = guess?.step ?? plan(snapshot);
  const unconfirmed = new Map<string, T>();

  for (let races = 0, stalls = 0; step.change; step = plan(snapshot)) {
    const { tip } = snapshot;
    const commit = await writeCommit(git, tip, step.change, authorOf(project));
    const push = await branch.swap(tip, commit);
    if (push.ok) break;
    if (!/^!\t.*\t\[rejected\]/m.test(push.stdout) || /^[ *]\t/m.test(push.stdout)) {
      unconfirmed.set(commit, step.result);
    }

    await pause(Math.random() * 100 * Math.min(races + stalls, 5), git.settings.signal);
    snapshot = await fetchAfter(push, project);
    for (const [sent, result] of unconfirmed) {
      if (snapshot.tip && (await git.attempt(["merge-base", "--is-ancestor", sent, snapshot.tip])).ok) return result;
    }
    stalls = snapshot.tip === tip ? stalls + 1 : 0;
    if (stalls === MOST_STALLS || /\[remote rejected\].*declined/.test(push.stdout)) throw refusal(push, project);
    if (!stalls && ++races === MOST_RACES) {
      throw branchError("rejected", `Others changed ${BRANCH} first, ${races} times in a row. Try again`);
    }
    git.settings.debug(stalls ? "the push failed; trying again" : "the branch had moved; trying again");
  }
  return step.result;
}

async function guessFromMemory<T>({ branch }: Project, plan: (snapshot: Snapshot) => Step<T>) {
  try {
    const snapshot = await branch.recall();
    const step = snapshot && plan(snapshot);
    return step?.change && { snapshot, step };
  } catch (error) {
    if (!(error instanceof ProjectLockError)) throw error; // A refusal from memory may be out of date.
  }
}

async function fetchAfter(push: GitResult, { branch }: Project): Promise<Snapshot> {
  try {
    return await branch.fetch();
  } catch (error) {
    const cutOff = push.timedOut || /remote failure|hung up|disconnect|RPC failed/.test(push.stdout + push.stderr);
    if (!cutOff || !(error instanceof ProjectLockError)) throw error;
    throw branchError("unreadable", `${error.message}. A push got no answer and may have landed: check later`);
  }
}

function refusal(push: GitResult, { branch: { remote } }: Project): ProjectLockError {
  const who = remote ? `The remote ${quoted(remote)}` : "Git";
  return push.timedOut
    ? branchError("unreadable", `${who} did not answer a push to ${BRANCH}: ${complaint(push)}`)
    : branchError("rejected", `${who} refused the change to ${BRANCH}: ${complaint(push)}`);
}

function authorOf({ config }: Project): string {
  const part = (key: string) => config.get(key)?.replace(/[<>\n]/g, "").trim();
  return `${part("user.name") || "project-lock"} <${part("user.email") || "project-lock@localhost"}>`;
}

/** Worktrees share the last known tip, so they queue here instead of racing. The OS ends a dead process's turn. */
async function takeTurn({ commonDir, git: { settings } }: Project): Promise<Disposable> {
  let file: Deno.FsFile;
  try {
    file = Deno.openSync(`${commonDir}/project-lock-tasks.turn`, { create: true, write: true, read: true });
  } catch (error) {
    throw branchError("unreadable", `Task locks need to write in the Git directory: ${messageOf(error)}`);
  }
  try {
    for (const deadline = performance.now() + 4 * settings.timeout; !file.tryLockSync();) {
      if (performance.now() > deadline) {
        throw branchError("unreadable", "Other task commands in this repository are still waiting for the remote");
      }
      await pause(20, settings.signal);
    }
    return file;
  } catch (error) {
    file.close();
    throw error;
  }
}
