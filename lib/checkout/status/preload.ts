/**
 * Has other threads lstat the files of a large tree, as Git does.
 *
 * They start at the end of the index while the scan starts near its beginning, and skip what it has taken. The scan
 * never waits for them: whatever they have not done, because they are slow or failed, it does itself.
 *
 * @module
 */

import { ifReadable } from "../../files.ts";
import { type IndexEntry, type Stat, statOf } from "./entry.ts";

/** Starting a thread holds the scan up for as long as some thousands of lstat calls. */
const FILES_PER_THREAD = 12_000;
const MOST_THREADS = 3;
const FIELDS = 5;
/** The mark of a file that the scan has taken, or whose numbers are whole. The last mark counts the files left. */
const [TAKEN, DONE] = [1, 2];

interface Job {
  readonly root: string;
  readonly paths: string;
  readonly marks: Int32Array;
  readonly numbers: Float64Array;
}

/** Text, because the CLI is a single file and a worker needs a script of its own. */
const workerScript = () =>
  `onmessage = ({ data: { root, paths, marks, numbers } }) => {
    const statOf = ${statOf}, files = paths.split("\\0");
    for (let n; (n = Atomics.sub(marks, files.length, 1) - 1) >= 0;) {
      if (!Atomics.load(marks, n)) try {
        const { mode, size, modified, changed, inode } = statOf(Deno.lstatSync(root + files[n]));
        numbers.set([mode, size, modified, changed, inode], n * ${FIELDS});
        Atomics.store(marks, n, ${DONE});
      } catch {}
    }
    close();
  }`;

export class Preload {
  readonly #workers: Worker[] = [];
  readonly #job?: Job;

  /** `root` ends in `/`. The threads are at work from here on, so it pays to create this early. */
  constructor(root: string, entries: readonly IndexEntry[]) {
    const count = entries.length;
    const wanted = Math.min(Math.floor(count / FILES_PER_THREAD), MOST_THREADS);
    const threads = wanted && Math.min(wanted, navigator.hardwareConcurrency - 1);
    if (!threads) return;

    const paths = entries.map((entry, slot) => (entry.slot = slot, entry.path));
    const marks = new Int32Array(new SharedArrayBuffer((count + 1) * 4));
    marks[count] = count;
    const numbers = new Float64Array(new SharedArrayBuffer(count * FIELDS * 8));
    this.#job = { root, paths: paths.join("\0"), marks, numbers };
    for (let thread = 0; thread < threads; thread++) ifReadable(() => this.#startWorker());
  }

  /** The stat data of a file, if another thread got there first. */
  take({ slot }: IndexEntry): Stat | undefined {
    if (slot < 0) return undefined;
    const { marks, numbers } = this.#job!;
    if (Atomics.compareExchange(marks, slot, 0, TAKEN) !== DONE) return undefined;
    const at = slot * FIELDS;
    return {
      mode: numbers[at],
      size: numbers[at + 1],
      modified: numbers[at + 2],
      changed: numbers[at + 3],
      inode: numbers[at + 4],
    };
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers) worker.terminate();
  }

  #startWorker(): void {
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(workerScript())}`, { type: "module" });
    worker.onerror = (event) => event.preventDefault();
    worker.postMessage(this.#job);
    this.#workers.push(worker);
  }
}
