/** Git's global options and aliases, what its reading subcommands print, and the way to the others' models. @module */

import type { Call } from "../call.ts";
import { SOME_FILES, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import type { Status } from "../shell.ts";
import { GIT_READERS } from "../table/readers.ts";
import { entryOf, isAmong, quotedForShell } from "../text.ts";
import { GitCall, type GitModel } from "./call.ts";
import { CHECKOUT_COMMANDS } from "./checkouts.ts";
import { FILE_COMMANDS } from "./files.ts";
import { HISTORY_COMMANDS } from "./history.ts";
import { SHARED_COMMANDS } from "./shared.ts";
import { stash } from "./stash.ts";

export function git(outer: Call): Status | void {
  const valued = "-C -c --git-dir --work-tree --namespace --config-env";
  const options = new Options(outer.args, valued, { ordered: true }), [name, ...args] = options.operands;
  if (!name || options.has("-h --help -v --version") || (args.length === 1 && isAmong(args[0], "-h --version"))) return;
  const variables = [
    ...options.values("--git-dir").map((path) => `GIT_DIR=${path}`),
    ...options.values("--work-tree").map((path) => `GIT_WORK_TREE=${path}`),
  ];
  const call = outer.within(undefined, variables).withinEach(options.values("-C"));
  return modelOf(name)(new GitCall(call, name, args, options.values("-c")));
}

function modelOf(name: string): GitModel {
  if (isAmong(name, GIT_READERS)) return read;
  if (name === "stash") return stash;
  const tables = [FILE_COMMANDS, SHARED_COMMANDS, HISTORY_COMMANDS, CHECKOUT_COMMANDS];
  return tables.map((table) => entryOf(table, name)).find(Boolean) ?? followAlias;
}

function followAlias(git: GitCall): Status | void {
  const { call, name, args, settings } = git, alias = git.setting(`alias.${name}`);
  if (!alias) return git.mayWrite();
  if (alias.startsWith("!")) return call.within(git.workTree).runsScript(`${alias.slice(1)} "$@"`, [name, ...args]);
  const given = settings.map((pair) => `-c ${quotedForShell(pair)} `).join("");
  return call.runsScript(`command git ${given}${alias} "$@"`, [name, ...args]);
}

function read(git: GitCall): Status | void {
  const { call, name, args } = git;
  if (args.some((arg) => arg.startsWith("--output"))) call.does("write", git.options("--output").values("--output"));
  if (name === "rev-parse") call.printsLines(() => revParse(git));
  else if (name === "ls-files" || args.some((arg) => isAmong(arg, "--name-only -l --files-with-matches"))) {
    call.printsLines(() => {
      const { operands, beforeDashes } = git.options("-x --exclude -X");
      const paths = name === "ls-files" ? operands : operands.slice(beforeDashes ?? operands.length);
      return paths.length ? paths.map((path) => call.someFilesAt(path)) : [SOME_FILES];
    });
  }
  return "either";
}

function revParse(git: GitCall): string[] {
  const checkout = git.checkout(), options = git.options("--git-path");
  if (!checkout) return [UNKNOWN];
  const { gitDir, commonDir } = checkout, gitPath = options.value("--git-path");
  if (options.has("--show-toplevel")) return [git.workTree!];
  if (options.has("--git-dir --absolute-git-dir")) return [gitDir];
  if (options.has("--git-common-dir")) return [commonDir];
  if (options.has("--show-cdup")) return [git.prefix.replace(/[^/]+\/?/g, "../")];
  if (options.has("--show-prefix")) return [git.prefix && `${git.prefix}/`];
  if (gitPath) return [`${/^(hooks|config|info|refs|objects)\b/.test(gitPath) ? commonDir : gitDir}/${gitPath}`];
  return [UNKNOWN];
}
