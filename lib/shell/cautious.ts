/** The answer for text that cannot be followed: it may write where it runs, and at each path it mentions. @module */

import { LONGEST_PATH, MOST_CHARACTERS } from "./budget.ts";
import type { Shell } from "./shell.ts";

const MOST_MENTIONS = 200;

export function assumeTheWorst(text: string, shell: Shell): void {
  for (const path of [".", ...mentionedPaths(text, shell)]) shell.ledger.apply("maybe", shell.path(path));
}

/** The words and quoted texts that look like paths or name something here. Simple variables are filled in. */
function mentionedPaths(text: string, shell: Shell): string[] {
  const words = new Set<string>(), paths: string[] = [];
  const searched = text.slice(0, MOST_CHARACTERS);
  for (const pattern of [/[^\s"'`;|&<>(),=]+/g, /(?<=")[^"\n]+(?=")/g, /(?<=')[^'\n]+(?=')/g]) {
    for (const [word] of searched.matchAll(pattern)) {
      if (word.length > LONGEST_PATH || words.has(word) || paths.length >= MOST_MENTIONS) continue;
      const looksLikePath = /[/\\]|^[~$]/.test(word);
      if (!looksLikePath && words.size >= MOST_MENTIONS) continue;
      words.add(word);
      const path = word.replace(/^~|\$\{?(?:env:)?(\w+)\}?/gi, (all, name) => shell.get(name ?? "HOME") ?? all)
        .replaceAll("\\", "/").slice(0, LONGEST_PATH);
      if (path.includes("/") || shell.disk.stat(shell.path(path))) paths.push(path);
    }
  }
  return paths;
}
