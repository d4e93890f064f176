/** The ref that decides who holds what: a branch on a remote or, with no remote, a private ref. @module */

import { quoted } from "../text.ts";
import { branchError } from "./errors.ts";
import { complaint, type Git, type GitResult } from "./git.ts";
import { readSnapshot, type Snapshot } from "./snapshot.ts";

export const BRANCH = "aitask-locks";
const BRANCH_REF = `refs/heads/${BRANCH}`;
const PRIVATE_REF = "refs/project-lock/tasks";

export interface Branch {
  readonly remote: string | null;
  /** The branch as it was last seen, if it ever was. Asks nobody. */
  recall(): Promise<Snapshot | undefined>;
  /** The branch as it is now. */
  fetch(): Promise<Snapshot>;
  /** Moves the branch to `commit` if it is at `expected`, or does not exist and nothing is expected. */
  swap(expected: string | undefined, commit: string): Promise<GitResult>;
}

/** The commit of the first of `refs`, in alphabetical order, that exists. */
async function tipOf(git: Git, ...refs: string[]): Promise<string | undefined> {
  return (await git.run(["for-each-ref", "--count=1", "--format=%(objectname)", ...refs])).stdout.trim() || undefined;
}

export function privateBranch(git: Git): Branch {
  return {
    remote: null,
    recall: () => Promise.resolve(undefined),
    fetch: async () => readSnapshot(git, await tipOf(git, PRIVATE_REF)),
    swap: (expected, commit) => git.attempt(["update-ref", PRIVATE_REF, commit, expected ?? ""]),
  };
}

export function remoteBranch(git: Git, remote: string, config: ReadonlyMap<string, string>): Branch {
  const lastSeen = `refs/project-lock/remotes/${remote}`;
  const known = [lastSeen, `refs/remotes/${remote}/${BRANCH}`];

  async function read(tip: string | undefined): Promise<Snapshot> {
    if (tip && config.has(`remote.${remote}.promisor`)) {
      // A partial clone would fetch missing files one by one, but a diff asks for all at once.
      const emptyTree = (await git.run(["hash-object", "-t", "tree", "--stdin"])).stdout.trim();
      await git.run(["diff-tree", "--shortstat", emptyTree, tip]);
    }
    return readSnapshot(git, tip);
  }

  return {
    remote,
    async recall() {
      const tip = await tipOf(git, ...known);
      return tip ? read(tip) : undefined;
    },
    async fetch() {
      const result = await git.attempt([
        ...["fetch", "--quiet", "--no-tags", "--no-prune", "--no-filter", "--no-recurse-submodules", "--refmap="],
        ...["--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph"],
        // As patterns, these may match nothing. They keep the project's own history out of the negotiation.
        ...known.map((ref) => `--negotiation-tip=${ref}*`),
        ...["--", remote, `+${BRANCH_REF}:${lastSeen}`],
      ]);
      if (result.ok) return read(await tipOf(git, lastSeen));
      if (result.stderr.includes(`couldn't find remote ref ${BRANCH_REF}`)) return read(undefined);
      throw branchError("unreadable", `Cannot read ${BRANCH} from ${quoted(remote)}: ${complaint(result)}`);
    },
    async swap(expected, commit) {
      const result = await git.attempt([
        ...(config.has(`remote.${remote}.mirror`) ? ["-c", `remote.${remote}.mirror=false`] : []),
        ...["push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"],
        // Stricter than a plain push, which would bring a deleted or rewound branch back with its old locks.
        `--force-with-lease=${BRANCH_REF}:${expected ?? ""}`,
        ...["--", remote, `${commit}:${BRANCH_REF}`],
      ]);
      if (result.ok) await git.attempt(["update-ref", lastSeen, commit]);
      return result;
    },
  };
}
