/** Follows a short program in any scripting language: what it writes, starts, imports and prints. @module */

import { LONGEST_PATH } from "../budget.ts";
import type { Call } from "../call.ts";
import { assumeConventions } from "../programs/unknown.ts";
import { isAmong } from "../text.ts";
import { Parameters } from "./bindings.ts";
import { Cursor } from "./cursor.ts";
import { runsForeignCode } from "./imports.ts";
import { resultOf } from "./library.ts";
import { DEFINERS, type Invoke, Reader } from "./reader.ts";
import type { Language } from "./tokens.ts";
import { type Invocation, textsOf } from "./values.ts";
import { Writes } from "./writes.ts";

const MOST_MENTIONS = 50;

export interface Program {
  readonly call: Call;
  readonly language: Language;
  readonly args: readonly string[];
  /** Where the code lies, if it is not on the command line or standard input. */
  readonly file?: string;
  /** The value of the last statement is the output, as with `node -p`. */
  readonly printsResult?: boolean;
}

export function followProgram(program: Program, source: string): void {
  const { call, file } = program, code = new Cursor(source, program.language, call.budget);
  const writes = new Writes(call, !!file), calls: Invocation[] = [];
  const invoke: Invoke = (callee, args) => {
    calls.push({ callee, args });
    writes.follow(callee, args);
    return resultOf(callee, args, writes.call.shell);
  };
  const statements = new Reader(program, code, invoke, parametersOf(program, code)).statements();
  if (runsForeignCode(program, code.tokens, calls)) assumeConventions(call, program.args);
  if (file) return;
  const prints = calls.filter(({ callee }) => isAmong(callee.name, "print log"));
  const [printed, ...others] = program.printsResult ? [statements.slice(-1)] : prints.map(({ args }) => args);
  if (!others.length && printed?.length === 1 && printed[0].texts?.length === 1 && !printed[0].items) {
    call.printsLines(() => textsOf(printed[0]));
  }
  if (!writes.hasUnknownTarget) return;
  // A write whose path got lost on the way may go to any path that the program mentions.
  const strings = code.tokens.filter(({ kind, text }) => kind === "string" && text.split("\n", 1)[0].includes("/"));
  const mentioned = [...strings.map(({ text }) => text), ...program.args];
  writes.call.does("maybe", mentioned.filter((text) => text.length < LONGEST_PATH).slice(0, MOST_MENTIONS));
}

/** A first reading learns what the program passes to its own functions. */
function parametersOf(program: Program, code: Cursor): Parameters {
  const parameters = new Parameters();
  if (!code.tokens.some(({ kind, text }) => kind === "name" && isAmong(text, DEFINERS))) return parameters;
  const invoke: Invoke = (callee, args) => {
    parameters.noteCall(callee.name ?? "", args);
    return resultOf(callee, args, program.call.shell);
  };
  new Reader(program, code, invoke, parameters).statements();
  code.at = 0;
  return parameters;
}
