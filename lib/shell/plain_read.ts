/**
 * Spots the commonest reading commands, which then need not wait for the parser and the analysis to load.
 *
 * Invariant: the analysis finds no effect in what this accepts. Anything in doubt is left to it.
 *
 * @module
 */

import { GIT_READERS, READERS } from "./table/readers.ts";
import { isAmong } from "./text.ts";

const LONGEST = 2000;
/** A separator, a redirection that keeps nothing, or a word in which no command can hide. */
const TOKEN =
  /(?:(\|\|?|&&|[;\n])|(?:2>&1|2?> ?\/dev\/null)(?![^ ;|])|((?:[\w@%+=:,./^~*?-]|'[^']*'|"(?:[^"$`\\]|\\[^])*")+)) */gy;

export function isPlainRead(command: string): boolean {
  if (command.length > LONGEST) return false;
  const steps: string[][] = [[]];
  let length = 0;
  for (const [token, separator, word] of command.matchAll(TOKEN)) {
    length += token.length;
    if (separator) steps.push([]);
    else if (word) steps.at(-1)!.push(word);
  }
  return length === command.length && steps.every(onlyReads);
}

function onlyReads([program, ...args]: readonly string[]): boolean {
  const unquoted = args.map((arg) => arg.replaceAll("'", "").replaceAll('"', ""));
  if (program === "git") return isAmong(args[0], GIT_READERS) && !unquoted.some((arg) => arg.startsWith("--output"));
  if (program === "sed") return printsRange(unquoted);
  return program === "cd" || isAmong(program, READERS);
}

function printsRange([option, script, ...files]: readonly string[]): boolean {
  return option === "-n" && /^\d+(,\d+)?p$/.test(script) && !files.some((file) => file.startsWith("-"));
}
