/** The Git commands that change what all worktrees share: branches, tags, other refs and the config. @module */

import { isKnown, UNKNOWN } from "../gaps.ts";
import { isAmong } from "../text.ts";
import { GitCall, type GitModel } from "./call.ts";

export const SHARED_COMMANDS: Record<string, GitModel> = {
  branch,
  tag,
  config,
  fetch,
  push,
  "update-ref": updateRef,
  "symbolic-ref": symbolicRef,
  remote,
  reflog: (git) => sharesOn(git, "expire delete drop", "refs"),
  maintenance: (git) => sharesOn(git, "run start register", "refs"),
  replace: (git) => !git.args.length || git.options().has("-l --list") ? undefined : git.shares("refs"),
  gc: prune,
  prune,
  repack: prune,
  "fast-import": (git) => git.shares("refs"),
};

const LIST_FILTERS = "--contains --no-contains --merged --no-merged --points-at";

function sharesOn(git: GitCall, actions: string, what: "config" | "refs"): void {
  if (isAmong(git.options().operands[0], actions) && !git.options().has("-n --dry-run")) git.shares(what);
}

function remote(git: GitCall): void {
  const [action, name, url] = git.options("-t -m").operands;
  sharesOn(git, "add rename remove rm set-url set-branches", "config");
  if (url && isAmong(action, "add set-url")) git.noteSetting(`remote.${name}.url`, url);
}

function prune(git: GitCall): void {
  if (git.name !== "prune" || !git.options().has("-n --dry-run")) git.shares("refs");
}

/** The branch that is checked out here belongs to this worktree, and any other to the whole repository. */
function changesBranch(git: GitCall, name: string | undefined): void {
  if (name === undefined || name === "HEAD" || name === git.branch) git.does({ type: "change" }, { indexOnly: true });
  else git.does({ type: "shared", what: "branch", ...isKnown(name) && { name } });
}

function changesRef(git: GitCall, ref: string): void {
  if (ref.startsWith("refs/tags/")) git.shares("tag");
  else if (ref === "refs/stash") git.shares("stash");
  else if (!/^refs\/(?!heads\/)/.test(ref)) changesBranch(git, ref.replace(/^refs\/heads\//, "").replace("*", UNKNOWN));
}

function branch(git: GitCall): void {
  const options = git.options(`-u --set-upstream-to --sort --format ${LIST_FILTERS}`), { operands } = options;
  if (options.has("-r --remotes")) return;
  if (options.has("-d -D --delete")) operands.forEach((name) => changesBranch(git, name));
  else if (options.has("-m -M --move")) changesBranch(git, operands.length > 1 ? operands[0] : undefined);
  else if (options.has("-c -C --copy")) changesBranch(git, operands.at(-1));
  else if (options.has("-u --set-upstream-to --unset-upstream --edit-description")) changesBranch(git, operands[0]);
  else if (operands.length && !options.has(`-l --list -a --all ${LIST_FILTERS}`)) changesBranch(git, operands[0]);
}

function tag(git: GitCall): void {
  const options = git.options(`-m --message -F --file -u --local-user --sort --format ${LIST_FILTERS}`, "-n");
  if (options.operands.length && !options.has(`-l --list -n -v --verify ${LIST_FILTERS}`)) git.shares("tag");
}

function config(git: GitCall): void {
  const options = git.options("-f --file --blob -t --type --default --comment --value --url");
  const [first = "", second, third] = options.operands;
  const isVerb = isAmong(first, "set unset edit rename-section remove-section");
  const isReading = isAmong(first, "get list") || options.given.some(([name]) => /^(--get|--list$|-l$)/.test(name));
  const isWriting = isVerb || second !== undefined || options.has("--unset --unset-all --remove-section -e --edit");
  if (isReading || !isWriting || options.has("--system")) return;
  const home = git.call.shell.get("HOME") ?? UNKNOWN;
  const file = options.has("--global") ? `${home}/.gitconfig` : options.value("-f --file");
  const [key = "", value] = isVerb ? [second, third] : [first, second];
  const branch = /^branch\.(.+)\.\w+$/.exec(key)?.[1];
  if (value !== undefined && !options.has("-f --file")) git.noteSetting(key, value, options.has("--global"));
  if (file) git.call.does("write", file);
  else if (branch) changesBranch(git, branch);
  else if (options.has("--worktree") && git.flag("extensions.worktreeConfig")) git.changesFiles();
  else git.shares("config");
}

function fetch(git: GitCall): void {
  const options = git.options("--depth --deepen --shallow-since --refmap -j --jobs -o --filter --upload-pack");
  if (options.has("--dry-run")) return;
  if (options.has("-P --prune-tags")) git.shares("tag");
  for (const refspec of options.operands.slice(1)) {
    const [, destination] = refspec.split(":");
    if (destination) changesRef(git, destination);
  }
}

function push(git: GitCall): void {
  const options = git.options("-o --push-option --repo --receive-pack"), [remote, ...refspecs] = options.operands;
  if (options.has("-n --dry-run") || !remote) return;
  const pushed = refspecs.length ? refspecs.map((refspec) => refspec.replace(/^\+/, "")) : ["HEAD"];
  const named = (ref: string) => ref === "HEAD" ? git.branch ?? UNKNOWN : ref;
  // Noting the upstream is no reason to claim a checkout, but is a change to someone else's.
  for (const name of options.has("-u --set-upstream") ? pushed.map((refspec) => named(refspec.split(":")[0])) : []) {
    if (git.setting(`branch.${name}.remote`) === remote) continue;
    if (name !== git.branch && git.hasRef(`refs/heads/${name}`)) changesBranch(git, name);
    else git.mayWrite();
  }
  const url = (/^[./]/.test(remote) ? remote : git.setting(`remote.${remote}.url`) ?? remote).replace("file://", "");
  if (url.includes(":") || !git.call.isDirectory(url)) return;
  const receiver = new GitCall(git.call.within(url), "receive-pack", [], []);
  if (receiver.checkout()?.root === receiver.checkout()?.gitDir) return;
  for (const refspec of pushed) changesRef(receiver, named(refspec.split(":").at(-1)!));
}

function updateRef(git: GitCall): void {
  const [ref] = git.options("-m").operands;
  if (!ref) return git.shares("refs");
  // Unlike `git branch`, this moves a branch even from under the worktree that has it checked out.
  const user = ref === "HEAD" ? git : git.worktrees.find(({ branch }) => ref === `refs/heads/${branch}`);
  if (user) user.switches({ indexOnly: true });
  else changesRef(git, ref);
}

function symbolicRef(git: GitCall): void {
  const options = git.options("-m"), [name, target] = options.operands;
  if (!target && !options.has("-d --delete")) return;
  if (name === "HEAD") git.switches({ indexOnly: true });
  else if (name) changesRef(git, name);
}
