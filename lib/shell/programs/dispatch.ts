/** Finds what describes a program: the user's settings, a model in code, or an entry of the table. @module */

import type { Call, Model } from "../call.ts";
import { INTERPRETERS } from "../code/interpreters.ts";
import { UNKNOWN } from "../gaps.ts";
import { git } from "../git/dispatch.ts";
import type { Status } from "../shell.ts";
import { modelInTable } from "../table/entry.ts";
import { READERS } from "../table/readers.ts";
import { isAmong, wordsOf } from "../text.ts";
import { ARCHIVERS } from "./archives.ts";
import { COPIERS } from "./copy.ts";
import { EDITORS } from "./editors.ts";
import { FILTERS } from "./filters.ts";
import { find } from "./find.ts";
import { isOwn, runOwn } from "./own.ts";
import { applyPatch, patch } from "./patches.ts";
import { PRINTERS } from "./printers.ts";
import { RUNNERS } from "./runners.ts";
import { runFile, runShell, SHELLS } from "./scripts.ts";
import { assumeConventions } from "./unknown.ts";

const OTHERS: Record<string, Model> = { git, find, patch, apply_patch: applyPatch, applypatch: applyPatch };
/** These print nothing, so `$(mkdir -p x && pwd)` is still a path. */
const SILENT = "mkdir touch rm cp mv ln chmod sleep";

/** Whether a program's arguments cannot matter. `isRead` says that something uses its output. */
export function ignoresArguments(name: string, isRead: boolean): boolean {
  return isAmong(name, READERS) && !isRead;
}

export function runProgram(call: Call): Status {
  const printed = call.streams.output?.length, status = modelFor(call)(call);
  if (call.streams.output?.length === printed && !isAmong(call.name, SILENT)) call.prints(() => UNKNOWN);
  return status ?? "likely";
}

const nothing: Model = () => {};

function modelFor(call: Call): Model {
  const { program, name } = call;
  if (isOwn(call, program)) return runOwn;
  if (isDeclaredReadOnly(call) || asksForHelp(call)) return nothing;
  // A project's own `./install` or `scripts/test` is not the program of that name.
  const isInstalled = !program.includes("/") || /(bin|Scripts)\/[^/]+$|\/(gradlew|mvnw)$/.test(program);
  // As in python3.12, clang-format-18 and Homebrew's gsed.
  const plain = () => name.replace(/-?[\d.]+$/, "").replace(/^g(?=sed|tar|find|xargs|cp|mv|rm|ln|timeout)/, "");
  const model = isInstalled ? modelNamed(name) ?? modelNamed(plain()) : undefined;
  if (model || program.includes("/")) return model ?? runFile;
  return isAmong(call.args.join(" "), "version help") ? nothing : assumeConventions;
}

function modelNamed(name: string): Model | undefined {
  // Listed here and not at the top, because the models import this module in turn.
  for (const models of [OTHERS, PRINTERS, FILTERS, COPIERS, EDITORS, RUNNERS, ARCHIVERS, INTERPRETERS]) {
    if (Object.hasOwn(models, name)) return models[name];
  }
  if (isAmong(name, READERS)) return nothing;
  return isAmong(name, SHELLS) ? runShell : modelInTable(name);
}

export function isDeclaredReadOnly({ shell, program, name, args }: Call): boolean {
  return shell.around.readOnly.some((declared) => {
    const [first, ...rest] = wordsOf(declared);
    return (first === program || first === name) && rest.every((word, at) => word === args[at]);
  });
}

function asksForHelp({ name, args }: Call): boolean {
  if (args.length > 1) return args.at(-1) === "--help" && !args.includes("--");
  return isAmong(args[0], name === "sort" ? "--help --version" : "--help --version -h -V");
}
