/** Bounds the analysis. Limits are counts, never time, so the same command always gets the same answer. @module */

export const MOST_CHARACTERS = 4_000_000;
/** The largest script or list of files that is read from disk. */
export const MOST_FILE_BYTES = 64_000;
/** Longer texts are data, and not worth the work of treating them as paths. */
export const LONGEST_PATH = 1024;
const MOST_DEPTH = 64;
const MOST_COMMANDS = 10_000;
const MOST_ENTRIES = 10_000;
/** A step is about the work of matching one character against a pattern. */
const STEPS_PER_COMMAND = 300;

export class PastLimit extends Error {}
export class Unparsable extends Error {}

export class Budget {
  #steps = MOST_COMMANDS * STEPS_PER_COMMAND;
  #entries = MOST_ENTRIES;
  #depth = 0;

  spend(steps: number): void {
    if ((this.#steps -= steps) < 0) throw new PastLimit("The command takes too many steps to follow");
  }

  spendCommand(): void {
    this.spend(STEPS_PER_COMMAND);
  }

  spendText(text: string): string {
    this.spend(1 + text.length / 16);
    return text;
  }

  /** Whether one more directory entry may be looked at. Running out costs precision, not the analysis. */
  allowsEntry(): boolean {
    return this.#entries-- > 0;
  }

  nested<T>(work: () => T): T {
    if (++this.#depth > MOST_DEPTH) throw new PastLimit("The command is nested too deeply to follow");
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}
