/** The builtins that change what the shell remembers or where it goes next. The others are programs. @module */

import { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import type { Shell } from "../shell.ts";
import { linesOf, splitAtEquals } from "../text.ts";
import { invoke } from "./command.ts";
import { testArguments } from "./conditions.ts";
import { changeDirectory, popDirectory, pushDirectory } from "./directories.ts";
import { parseScript, runList } from "./interpret.ts";
import { resumeAfter } from "./loops.ts";
import { splitFields } from "./words.ts";

/** Gives the shells it ends in, or nothing to go on in the same one. */
type Builtin = (call: Call) => Shell[] | void;

export const BUILTINS: Record<string, Builtin> = {
  cd: changeDirectory,
  pushd: pushDirectory,
  popd: popDirectory,
  true: ({ shell }) => [shell.ending("ok")],
  ":": ({ shell }) => [shell.ending("ok")],
  false: ({ shell }) => [shell.ending("failed")],
  test: ({ shell, args }) => [shell.ending(testArguments(args, shell))],
  "[": ({ shell, args }) => [shell.ending(testArguments(args.slice(0, -1), shell))],
  exit: leave,
  return: leave,
  break: leave,
  continue: leave,
  export: declareAll,
  local: declareAll,
  declare: declareAll,
  typeset: declareAll,
  readonly: declareAll,
  unset: ({ shell, args }) => new Options(args).operands.forEach((name) => shell.set(name, [])),
  let: ({ shell, args }) => args.forEach((arg) => shell.set(/\w*/.exec(arg)![0], [UNKNOWN])),
  getopts: ({ shell, args }) => {
    for (const name of [args[1] ?? "", "OPTARG"]) shell.set(name, [UNKNOWN]);
    shell.status = "either";
  },
  shift: ({ shell, args }) =>
    void shell.remember({ parameters: shell.memory.parameters.toSpliced(1, Number(args[0] ?? 1) || 0) }),
  set: setParameters,
  shopt: ({ shell, args }) => {
    const others = shell.memory.options.filter((option) => !args.includes(option));
    shell.remember({ options: args[0] === "-s" ? [...others, ...args.slice(1, 20)] : others });
  },
  trap: ({ shell, args }) => {
    const [code, signal] = args[0] === "--" ? args.slice(1) : args;
    if (signal && code !== "-") shell.remember({ traps: [...shell.memory.traps, code] });
  },
  alias: ({ shell, args, streams }) => {
    const functions = args.flatMap((arg) => /^[\w.-]+=./.test(arg) ? [`${arg.replace("=", "() { ")} "$@"\n}`] : []);
    return runList(parseScript(functions.join("\n"), shell), shell, streams);
  },
  read,
  mapfile: readAll,
  readarray: readAll,
  eval: ({ shell, args, streams }) => runList(parseScript(args.join(" "), shell), shell, streams),
  source,
  ".": source,
  command: runUnaliased,
  builtin: runUnaliased,
  exec: runUnaliased,
};

function leave({ shell, program, args: [code] }: Call): void {
  shell.leaving = program as Shell["leaving"];
  if (code) shell.status = code === "0" ? "ok" : isKnown(code) ? "failed" : "either";
}

/** Notes that `builtin` declares a variable, so that a local one is put back when its function returns. */
export function noteDeclaration(builtin: string, name: string, shell: Shell): void {
  const { hidden, variables } = shell.memory;
  if (builtin === "export" || builtin === "readonly" || hidden.has(name)) return;
  shell.remember({ hidden: new Map(hidden).set(name, variables.get(name)) });
}

function declareAll({ shell, program, args }: Call): void {
  for (const [name, value] of new Options(args).operands.map(splitAtEquals)) {
    noteDeclaration(program, name, shell);
    if (value !== undefined) shell.set(name, [value]);
  }
  shell.status = "ok";
}

function setParameters({ shell, args }: Call): void {
  const { operands, beforeDashes } = new Options(args, "-o", { ordered: true });
  if (beforeDashes === undefined && (!operands.length || operands[0].startsWith("+"))) return;
  shell.remember({ parameters: [shell.memory.parameters[0], ...operands] });
}

function read({ shell, args, streams }: Call): void {
  const options = new Options(args, "-a -d -i -n -N -p -t -u"), line = streams.input.line();
  shell.status = line === undefined ? "failed" : isKnown(line) ? "ok" : "likely";
  if (line === undefined) return;
  const fields = splitFields(line, shell).filter(Boolean), array = options.value("-a");
  if (array) return shell.set(array, fields);
  const names = options.operands.length ? options.operands : ["REPLY"], separator = shell.get("IFS")?.[0] ?? " ";
  for (const [at, name] of names.entries()) {
    const value = at === names.length - 1 ? fields.slice(at).join(separator) : fields[at];
    shell.set(name, [value || (isKnown(line) ? "" : UNKNOWN)]);
  }
}

function readAll(call: Call): void {
  call.shell.set(new Options(call.args, "-d -n -O -s -u -C -c").operands[0] ?? "MAPFILE", linesOf(call.input()));
}

function source(call: Call): Shell[] | void {
  const { shell, args: [file = "", ...args], streams } = call;
  if (file.endsWith("/activate")) shell.set("VIRTUAL_ENV", [call.path(`${file}/../..`)]);
  // These only set up the shell, and are long to follow.
  if (/(^|\/)(activate|nvm\.sh|\.\w*(rc|profile)|\.cargo\/env)$/.test(file)) return [shell.ending("likely")];
  const { parameters } = shell.memory, statements = parseScript(call.content(file)(), shell);
  shell.remember({ parameters: [file, ...args.length ? args : parameters.slice(1)] });
  return resumeAfter("return", runList(statements, shell, streams)).map((end) => end.remember({ parameters }));
}

function runUnaliased(call: Call): Shell[] | void {
  const { shell, streams } = call, options = new Options(call.args, "-a", { ordered: true });
  if (options.has("-v -V")) call.printsLines(() => options.operands);
  if (options.has("-v -V") || !options.operands.length) return [shell.ending("either")];
  return shell.budget.nested(() => invoke(new Call(options.operands, shell, streams), false));
}
