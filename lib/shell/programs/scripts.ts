/** Shells, script files and the scripts of `package.json`, whose text is read and followed. @module */

import { childOf, upFrom } from "../../checkout/paths.ts";
import { ifReadable } from "../../files.ts";
import type { Call } from "../call.ts";
import { assumeTheWorst } from "../cautious.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import type { Status } from "../shell.ts";
import { baseName, entryOf, isAmong, quotedForShell, wordsOf } from "../text.ts";
import { assumeConventions } from "./unknown.ts";

export const SHELLS = "sh bash zsh dash ksh ash";

export function runShell(call: Call): Status | void {
  const args = call.args.map((arg) => /^\+\w+$/.test(arg) ? `-${arg.slice(1)}` : arg);
  const options = new Options(args, "-o -O --rcfile --init-file", { ordered: true }), { operands } = options;
  if (options.has("-n")) return;
  if (options.has("-c")) return call.runsScript(operands[0] ?? "", operands.slice(1));
  if (operands.length && operands[0] !== "-" && !options.has("-s")) return followFile(call, operands);
  const script = call.input();
  if (script[0] !== UNKNOWN) return call.runsScript(script, [call.name, ...operands]);
  // The rest of the command line makes the script, in a way that we could not follow.
  assumeTheWorst(call.shell.around.command, call.shell);
}

function followFile(call: Call, words: readonly string[], source = call.content(words[0])()): Status | void {
  return source === UNKNOWN ? assumeConventions(call, words.slice(1)) : call.runsFragment(source, words);
}

/** Runs a program that is named by its path, with the interpreter on its first line. */
export function runFile(call: Call): Status | void {
  const words = [call.program, ...call.args], source = call.content(call.program)();
  const line = /^#!(.{1,200})/.exec(source)?.[1] ?? "sh";
  const interpreter = wordsOf(line).map(baseName).find((word) => word !== "env" && word[0] !== "-") ?? "";
  if (isAmong(interpreter, SHELLS)) return followFile(call, words, source);
  return /^(python|node|ruby|perl)/.test(interpreter) ? call.runs([interpreter, ...words]) : assumeConventions(call);
}

export function runPackageScript(call: Call, [name, ...args]: readonly string[]): Status | void {
  const { cwd } = call.shell;
  const root = isKnown(cwd) ? upFrom(cwd).find((place) => call.exists(childOf(place, "package.json"))) : undefined;
  const inside = call.within(root), scripts = ifReadable(() => JSON.parse(inside.content("package.json")()).scripts);
  const scriptOf = (name: string) => {
    const script = entryOf<unknown>(scripts ?? {}, name);
    return typeof script === "string" ? script : undefined;
  };
  const main = scriptOf(name);
  if (main !== undefined) {
    const steps = [scriptOf(`pre${name}`), [main, ...args.map(quotedForShell)].join(" "), scriptOf(`post${name}`)];
    for (const step of steps) if (step) inside.runsFragment(step);
  } else if (call.name !== "npm") {
    // Yarn, pnpm and Bun fall back on a program of that name.
    return call.runs([name, ...call.args.slice(call.args.indexOf(name) + 1)]);
  } else if (!scripts || !isKnown(name) || name === "start" || inside.isUnsettled("package.json")) {
    inside.does("maybe", ".");
  }
}
