/** Programs that copy, move or link: the sources are read, and the work lies in finding each destination. @module */

import { childOf } from "../../checkout/paths.ts";
import type { Call, Model } from "../call.ts";
import { SOME_FILES } from "../gaps.ts";
import { Options } from "../options.ts";
import { Pattern } from "../pattern.ts";
import { baseName, withoutTrailing } from "../text.ts";

export const COPIERS: Record<string, Model> = { cp, mv, ln, install, rsync, scp };

const MOST_COMPARED = 500;
const TARGET = "-t --target-directory";
const VALUED = "-t --target-directory -S --suffix";

/** Each source with the path that it gets. `staysName` keeps the last operand from being entered as a directory. */
function pairsOf(call: Call, options: Options, staysName = false): [string, string][] {
  const directory = options.value(TARGET), { operands } = options;
  const sources = directory ? operands : operands.slice(0, -1), target = directory ?? operands.at(-1) ?? "";
  const isInto = !!directory || sources.length > 1 ||
    (!staysName && !options.has("-T --no-target-directory") && (target.endsWith("/") || call.isDirectory(target)));
  const nameOf = (source: string) => options.has("--parents") ? source : baseName(source);
  const isSpared = (to: string) =>
    call.name !== "ln" && options.has("-n --no-clobber") && call.exists(to) && !call.isDirectory(to);
  return sources.map((source): [string, string] => [source, isInto ? childOf(target, nameOf(source)) : target])
    .filter(([, to]) => !isSpared(to));
}

interface Copying {
  /** Whether a file takes the place of a symlink, and is not written through it. */
  readonly replaces?: boolean;
  /** Removes what the source lacks. */
  readonly mirrors?: boolean;
  readonly skips?: (name: string) => boolean;
}

/**
 * Goes down a tree only as far as the destination has directories too: below that, everything is new.
 * Once `allowance` is used up, a directory stands for the files in it.
 */
function copy(call: Call, from: string, to: string, how: Copying, allowance = { entries: MOST_COMPARED }): void {
  const { disk } = call;
  if (!call.isDirectory(to)) return arrival(call, from, to, how)();
  const entries = call.exists(from) ? disk.list(call.path(from)) : undefined;
  const present = how.mirrors ? disk.list(call.path(to)) : [];
  if (!entries?.length || !present || (allowance.entries -= entries.length) < 0) {
    return how.mirrors ? call.does("remove", childOf(to, SOME_FILES)) : call.does("unpack", to);
  }
  const names = new Set(entries.map(({ name }) => name));
  for (const { name } of present) if (!names.has(name) && !how.skips?.(name)) call.does("purge", childOf(to, name));
  for (const name of names) {
    if (!how.skips?.(name)) {
      call.budget.nested(() => copy(call, childOf(from, name), childOf(to, name), how, allowance));
    }
  }
}

/** Looks at what is at `from` now, and gives the step that puts it at `to`. */
function arrival(call: Call, from: string, to: string, { replaces }: Copying): () => void {
  const isTree = call.isDirectory(from), content = call.content(from);
  return () => {
    call.does(isTree ? "build" : replaces ? "replace" : "write", to);
    if (isTree) call.disk.noteDirectory(call.path(to));
    else call.disk.noteContent(call.path(to), content);
  };
}

function copyEach(call: Call, options: Options, replaces: boolean): void {
  for (const [from, to] of pairsOf(call, options)) copy(call, from, to, { replaces });
}

export function moveEach(call: Call, options: Options): void {
  for (const [from, to] of pairsOf(call, options)) {
    const arrive = arrival(call, from, to, { replaces: true });
    call.ledger.move(call.path(from), call.path(to));
    arrive();
  }
}

function cp(call: Call): void {
  const options = new Options(call.args, VALUED);
  copyEach(call, options, options.has("--remove-destination"));
}

function mv(call: Call): void {
  moveEach(call, new Options(call.args, VALUED));
}

function install(call: Call): void {
  const options = new Options(call.args, `${VALUED} -m --mode -o --owner -g --group`);
  if (!options.has("-d --directory")) return copyEach(call, options, true);
  call.runs(["mkdir", "-p", "--", ...options.operands]);
}

function ln(call: Call): void {
  const { disk } = call, given = new Options(call.args, VALUED);
  const options = given.operands.length === 1 && !given.has(TARGET) ? new Options([...call.args, "."]) : given;
  const isLink = disk.isLink(call.path(options.operands.at(-1) ?? "."));
  for (const [from, to] of pairsOf(call, options, isLink && options.has("-n --no-dereference -h"))) {
    call.does("replace", to);
    // A hard link passes writes on just as a symlink does.
    const target = options.has("-s --symbolic") && !options.has("-r --relative") ? from : call.path(from);
    disk.noteLink(call.path(to), target);
  }
}

const isRemote = (path: string) => /^[^/]{2,}:/.test(path);

function rsync(call: Call): void {
  const valued = "-e --rsh -f --filter -T --temp-dir -B -M --exclude --include --exclude-from --include-from " +
    "--files-from --log-file --backup-dir --suffix --link-dest --compare-dest --copy-dest --chmod --chown " +
    "--bwlimit --timeout --port --max-size --min-size --out-format --rsync-path --partial-dir";
  const options = new Options(call.args, valued), sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1);
  call.does("write", options.value("--log-file"));
  if (!target || options.has("-n --dry-run --list-only")) return;
  const excluded = options.values("--exclude")
    .map((pattern) => new Pattern(withoutTrailing("/", pattern).replace(/^\//, ""), call.budget));
  const how = {
    replaces: !options.has("--inplace"),
    mirrors: options.given.some(([name]) => name.startsWith("--del")),
    skips: (name: string) => !options.has("--include") && excluded.some((pattern) => pattern.matches(name)),
  };
  for (const source of sources) {
    const isTree = call.isDirectory(source), isContents = /(^|\/)\.?$/.test(source);
    const isInto = !isContents && (isTree || sources.length > 1 || target.endsWith("/") || call.isDirectory(target));
    const to = isInto ? childOf(target, baseName(source.replace(/^[^/]*:/, ""))) : target;
    if (options.has("--remove-source-files") && !isRemote(source)) {
      call.does("remove", isTree ? childOf(source, SOME_FILES) : source);
    }
    if (isRemote(target)) continue;
    if (options.has("-R --relative --files-from")) call.does("unpack", target);
    else copy(call, source, to, how);
  }
}

function scp(call: Call): void {
  const options = new Options(call.args, "-c -F -i -J -l -o -P -S");
  if (!isRemote(options.operands.at(-1) ?? "")) copyEach(call, options, false);
}
