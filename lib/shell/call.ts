/** One call of a program, and the ways in which its model says what it does. @module */

import { childOf } from "../checkout/paths.ts";
import { invoke } from "./bash/command.ts";
import { parseScript, runSubshell } from "./bash/interpret.ts";
import { type Budget, Unparsable } from "./budget.ts";
import type { Disk } from "./disk.ts";
import { asSomeFiles } from "./gaps.ts";
import type { Action, Ledger } from "./ledger.ts";
import type { Shell, Status } from "./shell.ts";
import type { Input, Lazy, Streams } from "./streams.ts";
import { asLines, baseName, isAmong, splitAtEquals } from "./text.ts";

/** Says what a program does. Giving no status means that it is likely to succeed. */
export type Model = (call: Call) => Status | void;

export class Call {
  /** The first word, as written. */
  readonly program: string;
  /** The program's name, without directory or `.exe`. */
  readonly name: string;
  readonly args: readonly string[];
  readonly budget: Budget;
  readonly disk: Disk;
  readonly ledger: Ledger;

  constructor(words: readonly string[], readonly shell: Shell, readonly streams: Streams) {
    const name = baseName(words[0]);
    this.program = words[0];
    this.name = isAmong(name.slice(-4).toLowerCase(), ".exe .cmd") ? name.slice(0, -4) : name;
    this.args = words.slice(1);
    ({ budget: this.budget, disk: this.disk, ledger: this.ledger } = shell.around);
  }

  path(written: string): string {
    return this.shell.path(written);
  }

  isDirectory(written: string): boolean {
    return this.disk.isDirectory(this.path(written));
  }

  exists(written: string): boolean {
    return !!this.disk.stat(this.path(written));
  }

  /** Stands for the files at or below a path, or for those whose names end in the pattern `ending`. */
  someFilesAt(written: string, ending = ""): string {
    return this.isDirectory(written) ? childOf(written, asSomeFiles(`*${ending}`)) : asSomeFiles(written);
  }

  /** Whether an earlier part of the command may have changed what is at a path. */
  isUnsettled(written: string): boolean {
    return this.ledger.isUnsettled(this.path(written));
  }

  content(written: string): Lazy {
    return written === "-" || written === "/dev/stdin" ? () => this.input() : this.disk.content(this.path(written));
  }

  input(): string {
    return this.budget.spendText(this.streams.input.rest());
  }

  /** Applies an action to each path. `-` stands for a standard stream. */
  does(action: Action, paths: string | undefined | readonly string[]): void {
    for (const path of typeof paths === "string" ? [paths] : paths ?? []) {
      if (path !== "" && path !== "-") this.ledger.apply(action, this.path(path));
    }
  }

  prints(text: Lazy): void {
    this.streams.output?.push(text);
  }

  printsLines(lines: () => readonly string[]): void {
    this.prints(() => asLines(lines()));
  }

  /** The same call in another directory and with more variables. The caller's shell keeps its own. */
  within(directory: string | undefined, variables: readonly string[] = []): Call {
    const shell = this.shell.fork();
    if (directory) shell.remember({ cwd: this.path(directory) });
    for (const [name, value = ""] of variables.map(splitAtEquals)) shell.set(name, [value]);
    return new Call([this.program, ...this.args], shell, this.streams);
  }

  /** Goes through directories in turn, as `-C a -C b` does. */
  withinEach(directories: readonly string[]): Call {
    return directories.reduce<Call>((from, directory) => from.within(directory), this);
  }

  /** Judges a program that this one starts. */
  runs(words: readonly string[], input: Input = this.streams.input): Status {
    if (!words.length) return "ok";
    const call = new Call(words, this.shell.fork(), { ...this.streams, input });
    return this.budget.nested(() => invoke(call, false))[0].status;
  }

  /** Like `runsScript`, for code from a file or another language: if that is no shell code, the program is unknown. */
  runsFragment(source: string, parameters: readonly string[] = []): Status | void {
    try {
      return this.runsScript(source, parameters);
    } catch (error) {
      if (!(error instanceof Unparsable)) throw error;
      this.does("maybe", ".");
    }
  }

  /** Judges shell code that this program hands to a new shell. `parameters` begin with `$0`. */
  runsScript(source: string, parameters: readonly string[] = []): Status {
    const shell = this.shell.fork().remember({ parameters: parameters.length ? parameters : ["sh"] });
    return this.budget.nested(() => runSubshell(parseScript(source, shell), shell, this.streams));
  }
}
