/** What a CLI command is. Parsing, help and completions all come from these descriptions. @module */

export interface Option {
  /** One line for `--help` and completions. */
  readonly about: string;
  /** Names the value, as in `--duration DURATION`. An option without one is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly multiple?: boolean;
  /** The value may be left out, and is then the empty string. */
  readonly optional?: boolean;
}

/** A parsed command line. */
export interface Invocation {
  readonly operands: readonly string[];
  /** What follows `--`, for a command that `runsCommand`. */
  readonly rest: readonly string[];
  /** Whether `--json` was given. */
  readonly json: boolean;
  has(option: string): boolean;
  value(option: string): string | undefined;
  /** The value as a whole number above zero. Anything else is bad usage. */
  number(option: string): number | undefined;
  values(option: string): readonly string[];
}

export interface Command {
  readonly summary: string;
  /** What follows the command's name in the usage line, as in `[PATH]`. */
  readonly operands: string;
  /** Defaults to 1. */
  readonly mostOperands?: number;
  /** Fixed words that completions offer for operands. */
  readonly words?: readonly string[];
  readonly runsCommand?: boolean;
  /** The exit code for bad usage, where compatibility wants another than 2. */
  readonly usageExitCode?: number;
  readonly options: Readonly<Record<string, Option>>;
  /** Command lines without the leading `project-lock`. */
  readonly examples: readonly string[];
  /** Returns the exit code. A thrown error is shown as one line, or as JSON under `--json`. */
  run(invocation: Invocation): number | Promise<number>;
}

export const JSON_OPTION: Option = { about: "Print JSON, for failures too" };
