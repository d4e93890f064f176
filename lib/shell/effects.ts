/**
 * What a tool call would do. File tools and shell commands both end up here, and the policy sees nothing else.
 *
 * Every path is canonical (see `checkout/paths.ts`), and effects are listed in the order they would happen.
 *
 * @module
 */

/** Anything a call would do that someone else might mind. */
export type Effect = FileEffect | GitEffect | Founding | OwnCommand;

/** An effect on the file system. */
export type FileEffect =
  /** Creates or changes one file. `keepsContent` marks `touch`, `chmod` and `mkdir`, which cannot lose work. */
  | { readonly kind: "write"; readonly path: string; readonly keepsContent?: boolean }
  /** Removes a file, or a directory with all below it. `bulk` marks `rm -r` and `find -delete`, on a file too. */
  | { readonly kind: "remove"; readonly path: string; readonly bulk?: boolean }
  /** Takes a file or directory away whole. The destination also gets a `write` or `sweep` of its own. */
  | { readonly kind: "move"; readonly path: string; readonly to: string }
  /**
   * Is known to write somewhere below a directory, as a formatter, an install or an unpacked archive does.
   * `nested` says that it descends into checkouts further down; `keepsContent` that it only adds or regenerates
   * files, as an install, a build or `chmod -R` does.
   */
  | { readonly kind: "sweep"; readonly path: string; readonly nested?: boolean; readonly keepsContent?: boolean }
  /** May write in the checkout around `path`: an unknown program, a test run, a command we could not read. */
  | { readonly kind: "maybe"; readonly path: string };

/** Makes a new tree at or below `path`. Nobody can mind, but what the call writes in it is the caller's work. */
export interface Founding {
  /** Tells it from the other effects. */
  readonly kind: "found";
  /** The new tree, or the directory that it is made in. */
  readonly path: string;
}

/** A Git operation that changes something. */
export interface GitEffect {
  /** Tells it from the other effects. */
  readonly kind: "git";
  /** The top level of the worktree it acts on, or the Git directory of a bare repository. */
  readonly path: string;
  /** What it does there. */
  readonly operation: GitOperation;
}

/** The files that a Git operation is limited to. */
export interface Pathspec {
  /** Paths or Git globs, relative to the top level. The empty string is the whole tree. */
  readonly include: readonly string[];
  /** Paths or Git globs to leave out, in the same form. */
  readonly exclude?: readonly string[];
}

/** A kind of uncommitted change. */
export type Layer = "unstaged" | "staged" | "untracked" | "ignored";

/** What a Git command does. One command can have several operations. */
export type GitOperation =
  /** Changes this worktree's files, index or branch without losing work: merge, apply, rebase. */
  | { readonly type: "change" }
  /**
   * Takes changes out of the index and leaves them in the files: `reset`, `restore --staged`.
   * With `untracks` the files leave the index altogether: `rm --cached`. With `partly` some may stay staged.
   */
  | { readonly type: "unstage"; readonly paths: Pathspec; readonly untracks?: boolean; readonly partly?: boolean }
  /**
   * Throws changes away: `checkout -- x`, `restore`, `reset --hard`, `clean`, `rm -f`, `switch -f`.
   * `spare` holds the ignore patterns of `clean -e`; `topOnly` marks a `clean` that stays out of untracked directories,
   * and `nested` one that also takes the repositories in them. It leaves the files that the revision `onlyIn` lacks,
   * and with `sparesConflicts` those that are in conflict.
   */
  | {
    readonly type: "discard";
    readonly paths: Pathspec;
    readonly layers: readonly Layer[];
    readonly spare?: readonly string[];
    readonly topOnly?: boolean;
    readonly nested?: boolean;
    readonly onlyIn?: string;
    readonly sparesConflicts?: boolean;
  }
  /** Writes the files of a commit over untracked or ignored ones of the same names. An unknown `revision` is empty. */
  | { readonly type: "overlay"; readonly paths: Pathspec; readonly layers: readonly Layer[]; readonly revision: string }
  /** Takes changes out of the tree: `stash`. With `briefly` it puts them back itself: `--autostash`, lint-staged. */
  | { readonly type: "shelve"; readonly paths: Pathspec; readonly layers: readonly Layer[]; readonly briefly?: boolean }
  /** Stages changes: `add`. */
  | { readonly type: "stage"; readonly paths: Pathspec; readonly layers: readonly Layer[] }
  /** Commits changes: the staged ones, or with `-a` or paths the unstaged ones too. */
  | { readonly type: "commit"; readonly paths: Pathspec; readonly layers: readonly Layer[] }
  /** Switches this worktree to another commit, or rewinds or rewrites its branch. Not `switch -c` in place. */
  | { readonly type: "switch" }
  /** Brings back what `--autostash` took when the rebase or merge began that now goes on, or `drops` it. */
  | { readonly type: "unshelve"; readonly drops?: boolean }
  /** Uses stash entries. `entry` is a position, a commit id, or absent when it could be any. */
  | {
    readonly type: "unstash";
    readonly action: "apply" | "pop" | "drop" | "clear";
    readonly entry?: number | string;
  }
  /** Changes what all worktrees share. For a branch, `name` is its short name. `shelve` and `unstash` imply it. */
  | { readonly type: "shared"; readonly what: "config" | "tag" | "branch" | "refs" | "stash"; readonly name?: string };

/** One of project-lock's own commands, other than `run`, whose inner command is judged in its place too. */
export interface OwnCommand {
  /** Tells it from the other effects. */
  readonly kind: "own";
  /** The directory it runs in. */
  readonly path: string;
  /** Its arguments; one that could not be worked out is the empty string. */
  readonly args: readonly string[];
  /** The command line itself sets `PROJECT_LOCK_ID` for it. */
  readonly setsLockId?: boolean;
}
