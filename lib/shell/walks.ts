/** Which programs go into the worktrees inside a checkout. Git hides those, but few others read its rules. @module */

import { below, childOf, isWithin } from "../checkout/paths.ts";
import { worktreesOf } from "../checkout/repository.ts";
import { ifReadable } from "../files.ts";
import type { Call } from "./call.ts";
import { isPattern, Pattern } from "./pattern.ts";
import { entryOf, isAmong, wordsOf } from "./text.ts";

/** The programs that do, each with the files in which a project can tell it what to skip. */
const WALKERS: Record<string, string> = {
  prettier: ".gitignore .prettierignore",
  eslint: ".eslintignore eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts",
  deno: ".gitignore deno.json deno.jsonc",
  black: ".gitignore pyproject.toml",
  gofmt: "",
  grep: "",
  find: "",
};
const MOST_OF_A_COMMAND = 10_000;

/** Notes that a program walks below some paths, if that takes it into a worktree. */
export function noteWalk(call: Call, paths: readonly string[]): void {
  const settings = entryOf(WALKERS, call.name);
  if (settings === undefined) return;
  for (const top of paths.map((path) => call.disk.knownPart(call.path(path)))) {
    const checkout = call.isDirectory(top) ? call.disk.checkoutAround(top) : undefined;
    const nested = checkout && ifReadable(() => worktreesOf(checkout.commonDir))
      ?.filter(({ root }) => root !== top && isWithin(root, top));
    if (!nested?.length) continue;
    const names = namesSkipped(call, checkout!.root, settings);
    const isSkipped = (folder: string) =>
      names.some((name) => isPattern(name) ? new Pattern(name, call.budget).matches(folder) : name === folder);
    if (nested.some(({ root }) => !below(root, top).split("/").some(isSkipped))) call.ledger.noteDescent(top);
  }
}

/** Any word of the command or the settings may be a pattern to skip, since a doubt must not refuse. */
function namesSkipped(call: Call, root: string, settings: string): string[] {
  const read = (name: string) => call.content(childOf(root, name))();
  const said = [call.shell.around.command.slice(0, MOST_OF_A_COMMAND), ...call.args, ...wordsOf(settings).map(read)];
  // ESLint reads it only when it is told to.
  if (said.some((text) => text.includes("gitignore"))) said.push(read(".gitignore"));
  const lastName = (word: string) => word.split("/").findLast((name) => name && !isAmong(name, ". * **")) ?? [];
  return [...new Set(wordsOf(said.join(" "), "\t\n\"',[]=!\\|()^$").flatMap(lastName))];
}
