/** The terminal's alternate screen. Only lines that changed are drawn, each over the old one, so nothing flickers. @module */

import { printRaw } from "../../output.ts";
import { widthOf } from "./terminal.ts";

// The alternate screen, no cursor and no wrapping; and the reverse.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";

export interface ScreenEvents {
  onKeys(keys: string): void;
  onResize(): void;
}

export class Screen implements Disposable {
  readonly #hasKeys = Deno.stdin.isTerminal();
  readonly #cleanUp = new DisposableStack();
  #shown: readonly string[] = [];

  constructor({ onKeys, onResize }: ScreenEvents) {
    const resized = () => {
      this.#shown = [];
      onResize();
    };
    Deno.addSignalListener("SIGWINCH", resized);
    this.#cleanUp.defer(() => Deno.removeSignalListener("SIGWINCH", resized));
    if (this.#hasKeys) {
      Deno.stdin.setRaw(true);
      this.#cleanUp.defer(() => Deno.stdin.setRaw(false));
      // Reading fails when the terminal hangs up, which SIGHUP reports.
      Deno.stdin.readable.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: onKeys })).catch(
        () => {},
      );
    }
    printRaw(ENTER);
    this.#cleanUp.defer(() => printRaw(LEAVE));
  }

  /** Shows one line for each row of the screen. */
  draw(lines: readonly string[], columns: number): void {
    const changes = lines.map((line, row) => {
      // On a full line the cursor rests on the last cell, which erasing would take too.
      const erase = widthOf(unstyled(line)) < columns ? "\x1b[K" : "";
      return line === this.#shown[row] ? "" : `\x1b[${row + 1}H${line}${erase}`;
    });
    this.#shown = lines;
    printRaw(changes.join(""));
  }

  [Symbol.dispose](): void {
    this.#cleanUp.dispose();
  }
}

function unstyled(line: string): string {
  // deno-lint-ignore no-control-regex
  return line.replace(/\x1b\[\d+m/g, "");
}
