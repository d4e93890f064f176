/** The command lines of interpreters: where the code comes from, and what it gets as arguments. @module */

import type { Call, Model } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import { isOwn, runOwn } from "../programs/own.ts";
import { assumeConventions } from "../programs/unknown.ts";
import type { Status } from "../shell.ts";
import { modelInTable } from "../table/entry.ts";
import { dirName, isAmong } from "../text.ts";
import { followProgram } from "./program.ts";
import type { Language } from "./tokens.ts";

export const INTERPRETERS: Record<string, Model> = {
  python,
  python3: python,
  pypy: python,
  py: python,
  node,
  nodejs: node,
  tsx: node,
  "ts-node": node,
  deno,
  bun,
  perl: (call) => perlLike(call, "perl"),
  ruby: (call) => perlLike(call, "ruby"),
  php,
};

const MOST_TESTS = 4;

/** Follows inline code, or else the script that the first operand names, or else standard input. */
function follow(
  call: Call,
  language: Language,
  inline: string | undefined,
  operands: readonly string[],
  printsResult = false,
): Status | void {
  const [file = "-", ...args] = operands, code = inline ?? call.content(file)();
  if (inline === undefined && isOwn(call, file)) return runOwn(call, args);
  const isFile = inline === undefined && file !== "-", showsImports = isAmong(language, "python javascript");
  if ((isFile && !showsImports) || !isKnown(code.slice(0, 1))) assumeConventions(call, args);
  const given = inline === undefined ? args : operands;
  followProgram({ call, language, args: given, file: isFile ? file : undefined, printsResult }, code);
}

function python(call: Call): Status | void {
  const end = call.args.findIndex((arg) => /^-[a-zA-Z]{0,5}[cm]$/.test(arg));
  const options = new Options(end < 0 ? call.args : call.args.slice(0, end), "-W -X", { ordered: true });
  if (options.has("-V -h")) return;
  if (end < 0 || options.operands.length) {
    return follow(call, "python", undefined, call.args.slice(options.positions[0] ?? call.args.length));
  }
  const [subject = "", ...args] = call.args.slice(end + 1);
  if (call.args[end].endsWith("c")) return follow(call, "python", subject, args);
  // A module is judged as the program of that name, from the same environment.
  return call.runs([/bin\/[^/]+$/.test(call.program) ? `${dirName(call.program)}/${subject}` : subject, ...args]);
}

function node(call: Call): Status | void {
  const valued = "-e --eval -p --print -pe -r --require --import --loader --env-file -C --input-type --run";
  const options = new Options(call.args, valued, { ordered: true, words: true }), script = options.value("--run");
  if (options.has("-v -h -c --check")) return;
  if (script) return call.runs(["npm", "run", script]);
  if (options.has("--test")) return nodeTests(call, options.operands);
  const inline = options.value("-e --eval -p --print -pe");
  return follow(call, "javascript", inline, options.operands, options.has("-p --print -pe"));
}

/** Tests that are named are read like any script. */
function nodeTests(call: Call, paths: readonly string[]): void {
  const filesIn = (path: string) => call.disk.list(call.path(path))?.map(({ name }) => `${path}/${name}`) ?? [UNKNOWN];
  const files = paths.flatMap((path) => call.isDirectory(path) ? filesIn(path) : [path]);
  if (!files.length || files.length > MOST_TESTS) call.does("maybe", ".");
  else for (const file of files) follow(call, "javascript", undefined, [file]);
}

function deno(call: Call): Status | void {
  const valued = "-c --config --import-map --ext", [first = ""] = call.args;
  const { operands } = new Options(call.args.slice(1), valued, { ordered: true });
  if (first === "eval") return follow(call, "javascript", operands[0] ?? "", operands.slice(1));
  if (first === "run") return follow(call, "javascript", undefined, operands);
  const direct = new Options(call.args, valued, { ordered: true }).operands;
  if (/[./:]/.test(direct[0] ?? "")) return follow(call, "javascript", undefined, direct);
  return modelInTable("deno")!(call);
}

function bun(call: Call): Status | void {
  const args = call.args.slice(call.args[0] === "run" ? 1 : 0);
  const options = new Options(args, "-e --eval -p --print --cwd", { ordered: true });
  const inline = options.value("-e --eval -p --print");
  if (inline === undefined && !/\.[cm]?[jt]sx?$/.test(options.operands[0] ?? "")) {
    return modelInTable("bun")!(call);
  }
  return follow(call.within(options.value("--cwd")), "javascript", inline, options.operands);
}

function perlLike(outer: Call, language: "perl" | "ruby"): Status | void {
  const valued = language === "perl" ? "-e -E -I" : "-e -I -r -C";
  const options = new Options(outer.args, valued, { ordered: true, attached: "-i -F -M -m -C -x" });
  const call = language === "ruby" ? outer.within(options.value("-C")) : outer, lines = options.values("-e -E");
  if (options.has("-c") || (options.has("-v -V") && !lines.length)) return;
  if (options.has("-i")) call.does("replace", options.operands.slice(lines.length ? 0 : 1));
  return follow(call, language, lines.length ? lines.join("\n") : undefined, options.operands);
}

function php(call: Call): Status | void {
  const options = new Options(call.args, "-r -d -c -S -t", { ordered: true });
  if (!options.has("-l -v -i -m")) return follow(call, "php", options.value("-r"), options.operands);
}
