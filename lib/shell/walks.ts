/** Which programs go into the worktrees inside a checkout. Git hides those, but few others read its rules. @module */

import { below, childOf, isWithin } from "../checkout/paths.ts";
import { worktreesOf } from "../checkout/repository.ts";
import { ifReadable } from "../files.ts";
import type { Call } from "./call.ts";
import { isPattern, Pattern } from "./pattern.ts";
import { isAmong, wordsOf } from "./text.ts";

const FORMATTER_SETTINGS = ".gitignore .prettierignore .eslintignore eslint.config.js eslint.config.mjs " +
  "eslint.config.ts deno.json deno.jsonc pyproject.toml";

/** Notes a walk below each path. It passes a worktree over if one of the words `skipped` names a folder on the way. */
export function noteWalk(call: Call, paths: readonly string[], skipped: (root: string) => readonly string[]): void {
  for (const top of paths.map((path) => call.disk.knownPart(call.path(path)))) {
    const checkout = call.isDirectory(top) ? call.disk.checkoutAround(top) : undefined;
    const nested = checkout && ifReadable(() => worktreesOf(checkout.commonDir))
      ?.filter(({ root }) => root !== top && isWithin(root, top));
    if (!nested?.length) continue;
    const names = [...new Set(skipped(checkout!.root).map(lastName))].filter((name) => name !== undefined);
    const isSkipped = (folder: string) =>
      names.some((name) => isPattern(name) ? new Pattern(name, call.budget).matches(folder) : name === folder);
    const ways = nested.map(({ root }) => below(root, top).split("/"));
    if (ways.some((folders) => !folders.some(isSkipped))) call.ledger.noteDescent(top);
  }
}

/** Any word of its command or of the project's settings may be a pattern to skip: a doubt must not refuse. */
export function noteFormatterWalk(call: Call, paths: readonly string[]): void {
  const settingsAt = (root: string) => wordsOf(FORMATTER_SETTINGS).map((name) => call.content(childOf(root, name))());
  noteWalk(call, paths, (root) => wordsOf([...call.args, ...settingsAt(root)].join(" "), "\t\n\"',[]=!"));
}

/** `worktrees` for `./.claude/worktrees/*`. */
function lastName(pattern: string): string | undefined {
  return pattern.split("/").findLast((name) => name && !isAmong(name, ". * **"));
}
