/** One call of a program, and the ways in which its model says what it does. @module */

import { Unparsable } from "./budget.ts";
import { invoke } from "./command.ts";
import type { Action, Disk } from "./disk.ts";
import { parseScript, runSubshell } from "./interpret.ts";
import type { Input, Shell, Status, Streams } from "./state.ts";
import { asLines, baseName, type Lazy } from "./values.ts";

/** Says what a program does. Giving no status means that it is likely to succeed. */
export type Model = (call: Call) => Status | void;

export class Call {
  /** The first word, as written. */
  readonly program: string;
  readonly args: readonly string[];

  constructor(words: readonly string[], readonly shell: Shell, readonly streams: Streams) {
    this.program = words[0];
    this.args = words.slice(1);
  }

  /** The program's name, without directory or `.exe`. */
  get name(): string {
    return baseName(this.program).replace(/\.(exe|cmd)$/i, "");
  }

  get disk(): Disk {
    return this.shell.disk;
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

  content(written: string): Lazy {
    return written === "-" || written === "/dev/stdin" ? () => this.input() : this.disk.content(this.path(written));
  }

  input(): string {
    return this.disk.budget.spendText(this.streams.input.rest());
  }

  /** Applies an action to each path. `-` stands for a standard stream. */
  does(action: Action, paths: string | undefined | readonly string[]): void {
    for (const path of typeof paths === "string" ? [paths] : paths ?? []) {
      if (path !== "" && path !== "-") this.disk.apply(action, this.path(path));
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
    for (const pair of variables) shell.set(pair.split("=", 1)[0], [pair.slice(pair.indexOf("=") + 1)]);
    return new Call([this.program, ...this.args], shell, this.streams);
  }

  /** Judges a program that this one starts. */
  runs(words: readonly string[], input: Input = this.streams.input): Status {
    if (!words.length) return "ok";
    const call = new Call(words, this.shell.fork(), { ...this.streams, input });
    return this.disk.budget.nested(() => invoke(call, false))[0].status;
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
    return this.disk.budget.nested(() => runSubshell(parseScript(source, shell), shell, this.streams));
  }
}
