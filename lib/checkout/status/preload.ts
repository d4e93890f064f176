/**
 * Has other threads lstat the files of a large tree, as Git does.
 *
 * They start at the end of the tree while the scan starts at its beginning, and stop where they meet it. The scan
 * never waits for them: whatever they have not done, because they are slow or failed, it does itself.
 *
 * @module
 */

import { ifReadable } from "./binary.ts";
import { type Stat, statOf } from "./entry.ts";
import type { Folder } from "./folder.ts";

/** Starting a thread holds the scan up for as long as some thousands of lstat calls. */
const FILES_PER_THREAD = 12_000;
const MOST_THREADS = 3;
const FIELDS = 5;
/** Places in `marks`, after which comes one for each file, set once its numbers are whole. */
const [UNCLAIMED, REACHED, DONE] = [0, 1, 2];

interface Job {
  readonly root: string;
  readonly paths: string;
  readonly marks: Int32Array;
  readonly numbers: Float64Array;
}

/** Text, because the hook is a single file and a worker needs a script of its own. */
const workerScript = () =>
  `onmessage = ({ data: { root, paths, marks, numbers } }) => {
    const statOf = ${statOf}, files = paths.split("\\0");
    for (let n; (n = Atomics.sub(marks, ${UNCLAIMED}, 1) - 1) >= Atomics.load(marks, ${REACHED});) {
      try {
        const { mode, size, modified, changed, inode } = statOf(Deno.lstatSync(root + files[n]));
        numbers.set([mode, size, modified, changed, inode], n * ${FIELDS});
        Atomics.store(marks, ${DONE} + n, 1);
      } catch {}
    }
    close();
  }`;

export class Preload {
  readonly #starts = new Map<Folder, number>();
  readonly #workers: Worker[] = [];
  readonly #job?: Job;

  /** `root` ends in `/`, and `folders` are in the order that the scan will take them. */
  constructor(root: string, folders: readonly Folder[]) {
    const count = folders.reduce((sum, { files }) => sum + files.length, 0);
    const wanted = Math.min(Math.floor(count / FILES_PER_THREAD), MOST_THREADS);
    const threads = wanted && Math.min(wanted, navigator.hardwareConcurrency - 1);
    if (!threads) return;

    const paths: string[] = [];
    for (const folder of folders) {
      this.#starts.set(folder, paths.length);
      for (const { path } of folder.files) paths.push(path);
    }
    const marks = new Int32Array(new SharedArrayBuffer((DONE + count) * 4));
    marks[UNCLAIMED] = count;
    const numbers = new Float64Array(new SharedArrayBuffer(count * FIELDS * 8));
    this.#job = { root, paths: paths.join("\0"), marks, numbers };
    for (let thread = 0; thread < threads; thread++) ifReadable(() => this.#startWorker());
  }

  /** The stat data of a folder's file, if another thread got there first. */
  take(folder: Folder, position: number): Stat | undefined {
    const start = this.#starts.get(folder);
    if (start === undefined) return undefined;
    const { marks, numbers } = this.#job!;
    if (!Atomics.load(marks, DONE + start + position)) return void Atomics.store(marks, REACHED, start + position);
    const at = (start + position) * FIELDS;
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
