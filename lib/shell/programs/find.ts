/** `find` is really walked, so that `find . -name '*.pyc' -delete` means those files and not the whole tree. @module */

import { childOf } from "../../checkout/paths.ts";
import type { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { baseName, dirName } from "../text.ts";
import { noteWalk } from "../walks.ts";
import { ignoresArguments } from "./dispatch.ts";
import { type FindAction, FindQuery, type FoundEntry } from "./find_query.ts";

/** More matches than this stand as "some files below the starting point". */
const MOST_MATCHES = 500;

export function find(call: Call): void {
  const args = call.args.filter((arg, at) => at > 1 || !/^-[HLPE]$/.test(arg));
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg)), end = firstTest < 0 ? args.length : firstTest;
  const roots = end ? args.slice(0, end) : ["."], query = new FindQuery(call, args.slice(end));
  const matches = (action: FindAction) => roots.flatMap((root) => search(call, query, root, action));
  for (const action of query.actions) {
    const { name, words } = action;
    if (name === "-delete") {
      call.does("purge", query.hasTests ? matches(action) : roots.flatMap((root) => wholeTree(call, root)));
    } else if (name.startsWith("-f")) call.does("write", words[0]);
    else if (name === "-printf") call.printsLines(() => matches(action).map((path) => formatted(words[0] ?? "", path)));
    else if (name.startsWith("-print")) call.printsLines(() => matches(action));
    else if (words.length && !ignoresArguments(words[0], !!call.streams.output)) execute(call, action, matches(action));
  }
}

/** `find . -delete` leaves the directory itself. */
function wholeTree(call: Call, root: string): string[] {
  if (baseName(root) !== ".") return [root];
  return call.disk.list(call.path(root))?.map(({ name }) => childOf(root, name)) ?? [root];
}

function formatted(format: string, path: string): string {
  const fields: Record<string, string> = { p: path, h: dirName(path), f: baseName(path) };
  return format.replace(/\\[n0]$/, "").replace(/%(.)/g, (_, letter) => fields[letter] ?? UNKNOWN);
}

function execute(call: Call, { name, words, isBatch }: FindAction, paths: readonly string[]): void {
  if (isBatch && !name.endsWith("dir")) {
    if (paths.length) call.runs(words.flatMap((word) => word === "{}" ? paths : [word]));
    return;
  }
  for (const path of paths) {
    const [from, file] = name.endsWith("dir") ? [call.within(dirName(path)), `./${baseName(path)}`] : [call, path];
    from.runs(words.map((word) => call.budget.spendText(word.replaceAll("{}", () => file))));
  }
}

/** The paths below `root` that reach `action`. One that only might is left unnamed, and so is only a `maybe`. */
function search(call: Call, query: FindQuery, root: string, action: FindAction): string[] {
  const { disk } = call, found = new Set<string>();
  if (!isKnown(call.path(root))) return [root];
  const visit = (entry: FoundEntry): boolean => {
    const { reach, isPruned } = query.judge(entry, action), { path, depth } = entry;
    const entries = entry.type === "d" && !isPruned && depth < query.deepest ? disk.list(call.path(path)) : [];
    if (!entries) return false;
    // -delete only takes a directory that is empty; what is in it is matched on its own.
    const isKept = () => action.name === "-delete" && entry.type === "d" && disk.list(call.path(path))?.length !== 0;
    if (reach !== false && !isKept()) found.add(reach ? path : childOf(depth ? dirName(path) : path, UNKNOWN));
    return found.size <= MOST_MATCHES && entries.every(({ name, isDirectory, isSymlink }) => {
      const child = childOf(path, name), followed = isSymlink && call.args.includes("-L") && depth < 8;
      const type = isDirectory || (followed && call.isDirectory(child)) ? "d" : isSymlink && !followed ? "l" : "f";
      return visit({ path: child, depth: depth + 1, type });
    });
  };
  const isLink = !root.endsWith("/") && !/^-[HL]$/.test(call.args[0]) && disk.isLink(call.path(root));
  const type = isLink ? "l" : call.isDirectory(root) ? "d" : "f";
  const isComplete = !call.exists(root) || visit({ path: root, depth: 0, type });
  if (isComplete) return found.size || !call.isUnsettled(root) ? [...found] : [childOf(root, UNKNOWN)];
  noteWalk(call, [root]);
  return (query.names.length ? query.names : [""]).map((name) => call.someFilesAt(root, name));
}
