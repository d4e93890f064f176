/** The Git commands that make or remove checkouts, or write files outside their own. @module */

import { upFrom } from "../../checkout/paths.ts";
import type { Checkout } from "../../checkout/repository.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { baseName } from "../text.ts";
import type { GitCall, GitModel } from "./call.ts";

export const CHECKOUT_COMMANDS: Record<string, GitModel> = {
  worktree,
  clone,
  init,
  "format-patch": formatPatch,
  archive: (git) => git.call.does("write", git.options("-o --output").value("-o --output")),
  bundle: (git) => git.call.does("write", git.args[0] === "create" ? git.options().operands[1] : undefined),
  "merge-file": (git) =>
    git.options("-L").has("-p --stdout") ? undefined : git.call.does("write", git.options("-L").operands[0]),
  "interpret-trailers": (git) =>
    git.call.does("write", git.options().has("--in-place") ? git.options("--trailer").operands : []),
};

/** Notes a checkout that the command makes. If its directory is new too, nobody can have work in it. */
function noteCheckout({ call, notes }: GitCall, directory: string, origin?: Checkout): void {
  const { disk } = call, path = call.path(directory);
  if (!isKnown(path) || call.exists(`${directory}/.git`)) return;
  const place = disk.resolve(path);
  // The name of a temporary directory is made up, so the one above it stands in.
  const known = upFrom(place).find((directory) => !disk.isFresh(directory))!;
  if (origin || known !== place) call.ledger.record({ kind: "found", path: known });
  if (origin || !call.exists(directory)) disk.noteFresh(path);
  disk.noteDirectory(path);
  notes.checkouts.set(place, origin);
}

function worktree(git: GitCall): void {
  const { call } = git, options = git.options("-b -B --reason --expire");
  const [action, name, second] = options.operands;
  if (action === "list") call.printsLines(() => listing(git));
  if (!name) return;
  if (action === "add") {
    noteCheckout(git, name, git.checkout());
    const root = call.path(name), branch = options.value("-b -B") ?? second ?? baseName(name);
    if (isKnown(root)) git.noteBranch(branch, call.disk.resolve(root));
  }
  const path = () =>
    call.exists(name) ? name : git.worktrees.find(({ workTree }) => workTree?.endsWith(`/${name}`))?.workTree ?? name;
  if (action === "remove") call.does("purge", path());
  if (action === "move" && second) call.ledger.move(call.path(path()), call.path(second));
}

function listing(git: GitCall): string[] {
  const lines = git.worktrees.flatMap((other) => {
    const { workTree, branch } = other;
    if (!git.args.includes("--porcelain")) return `${workTree} 0000000 ${branch ? `[${branch}]` : "(detached HEAD)"}`;
    return [`worktree ${workTree}`, "HEAD 0000000", branch ? `branch refs/heads/${branch}` : "detached", ""];
  });
  return lines.length ? lines : [UNKNOWN];
}

function clone(git: GitCall): void {
  const valued = "-b --branch -o --origin -c --config -j --jobs -u --depth --reference --template --filter " +
    "--separate-git-dir --shallow-since";
  const options = git.options(valued), [source, named] = options.operands;
  if (!source) return;
  const name = baseName(source.replace(/\/?\.git\/?$/, "").replace(/^.*:/, ""));
  const directory = named ?? (options.has("--bare --mirror") ? `${name}.git` : name);
  git.call.does("build", directory);
  noteCheckout(git, directory);
}

function init(git: GitCall): void {
  const [directory = "."] = git.options("-b --initial-branch --template --separate-git-dir").operands;
  git.call.does("build", directory);
  noteCheckout(git, directory);
}

function formatPatch(git: GitCall): void {
  const options = git.options("-o --output-directory --output"), file = options.value("--output");
  if (file) git.call.does("write", file);
  else if (!options.has("--stdout")) git.call.does("build", options.value("-o --output-directory") ?? ".");
}
