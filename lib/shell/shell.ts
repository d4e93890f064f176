/** What a shell remembers along one way through a command. Where a condition is open, the shell is forked. @module */

import type { Function as FunctionNode } from "unbash";
import { absolute, type Environment } from "../checkout/paths.ts";
import { ifReadable } from "../files.ts";
import { numberIn } from "./bash/arithmetic.ts";
import type { Budget } from "./budget.ts";
import type { Disk } from "./disk.ts";
import { UNKNOWN } from "./gaps.ts";
import type { GitNotes } from "./git/call.ts";
import type { Ledger } from "./ledger.ts";
import { isAmong } from "./text.ts";

/** How a command ends. An ordinary program is `likely` to succeed; a question such as `grep -q` goes `either` way. */
export type Status = "ok" | "failed" | "likely" | "either";

/** What all shells of one analysis share. */
export interface Surroundings {
  /** The whole command line. */
  readonly command: string;
  readonly env: Environment;
  readonly readOnly: readonly string[];
  readonly budget: Budget;
  readonly disk: Disk;
  readonly ledger: Ledger;
  readonly git: GitNotes;
}

/** A variable's elements. A plain variable has one, and one that was unset has none. */
type Elements = readonly string[];

/** Never changed in place, so forks share it, and two shells that still share it can be joined. */
interface Memory {
  /** As `cd` spelled it, symlinks and gaps included. */
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, Elements>;
  /** `$0`, `$1` and so on. */
  readonly parameters: Elements;
  readonly functions: ReadonlyMap<string, FunctionNode["body"]>;
  /** The values that the running function's locals hide. */
  readonly hidden: ReadonlyMap<string, Elements | undefined>;
  readonly directoryStack: Elements;
  readonly traps: Elements;
  readonly options: Elements;
}

export class Shell {
  status: Status = "ok";
  /** `$_`. It is no part of the memory, as it would keep any two shells from being joined. */
  lastWord = UNKNOWN;
  /** Set while commands are skipped on the way out of a loop, function or shell. */
  leaving?: "break" | "continue" | "return" | "exit";

  constructor(readonly around: Surroundings, public memory: Memory) {}

  static start(around: Surroundings, cwd: string): Shell {
    const none = new Map();
    const lists = { parameters: ["bash"], directoryStack: [], traps: [], options: [] };
    return new Shell(around, { cwd, variables: none, functions: none, hidden: none, ...lists });
  }

  get budget(): Budget {
    return this.around.budget;
  }

  get disk(): Disk {
    return this.around.disk;
  }

  get ledger(): Ledger {
    return this.around.ledger;
  }

  get cwd(): string {
    return this.memory.cwd;
  }

  path(written: string): string {
    return absolute(written, this.cwd);
  }

  fork(status = this.status): Shell {
    return Object.assign(new Shell(this.around, this.memory), { status, lastWord: this.lastWord });
  }

  ending(status: Status): this {
    this.status = status;
    return this;
  }

  remember(change: Partial<Memory>): this {
    this.memory = { ...this.memory, ...change };
    return this;
  }

  /** Absent if neither the command nor our environment sets it; the user's profile still might. */
  elements(name: string): Elements | undefined {
    const { variables, parameters, cwd } = this.memory;
    if (name === "@" || name === "*") return parameters.slice(1);
    if (name === "#") return [String(parameters.length - 1)];
    if (parseInt(name) >= 0) return parameters.slice(Number(name), Number(name) + 1);
    if (name === "BASH_SOURCE") return parameters.slice(0, 1);
    if (name === "_") return [this.lastWord];
    if (name === "PWD") return [cwd];
    if (variables.has(name) || name === "OLDPWD" || name === "IFS") return variables.get(name);
    if (isAmong(name, "? $ ! -")) return [UNKNOWN];
    const inherited = ifReadable(() => this.around.env(name));
    return inherited === undefined ? undefined : [inherited];
  }

  get(name: string): string | undefined {
    return this.elements(name)?.[0];
  }

  /** An array's subscripts, in the order of its elements. */
  keys(name: string): Elements {
    const named = this.memory.variables.get(`${name}[]`) ?? [];
    return (this.elements(name) ?? []).map((_, position) => named[position] ?? `${position}`);
  }

  element(name: string, key: string): string | undefined {
    const elements = this.elements(name), position = this.keys(name).indexOf(key);
    if (position >= 0) return elements![position];
    // A subscript that is no key is arithmetic.
    const number = numberIn(key, this);
    return Number.isNaN(number) ? elements && UNKNOWN : elements?.at(number);
  }

  setElement(name: string, key: string, value: string): void {
    const keys = this.keys(name), position = keys.includes(key) ? keys.indexOf(key) : keys.length;
    this.set(name, (this.elements(name) ?? []).toSpliced(position, 1, value));
    this.set(`${name}[]`, keys.toSpliced(position, 1, key));
  }

  set(name: string, elements: Elements | undefined): void {
    const variables = new Map(this.memory.variables);
    this.budget.spend(variables.size + (elements?.length ?? 0));
    variables.delete(`${name}[]`);
    if (elements) variables.set(name, elements);
    else variables.delete(name);
    this.remember({ variables });
  }
}

const MOST_SHELLS = 8;

/** Joins the shells that differ only in status. Past the limit, those in one directory forget what they disagree on. */
export function joinShells(shells: Shell[]): Shell[] {
  if (shells.length < 2) return shells;
  const kept: Shell[] = [];
  const isCrowded = shells.length > MOST_SHELLS;
  for (const shell of shells) {
    const twin = kept.find((other) =>
      other.leaving === shell.leaving && (isCrowded ? other.cwd === shell.cwd : other.memory === shell.memory)
    );
    if (!twin) kept.push(shell);
    else if (twin.status !== shell.status) twin.status = "either";
    if (!twin || twin.memory === shell.memory) continue;
    for (const [name, elements] of shell.memory.variables) {
      if (twin.memory.variables.get(name) !== elements) twin.set(name, [UNKNOWN]);
    }
  }
  return kept;
}
