/** The installed hook's compiled code, which Deno keeps in a cache that nothing else uses. @module */

import { DatabaseSync } from "node:sqlite";
import { ProjectLockError } from "../errors.ts";
import { ifPresent, listDirectory, lstat } from "../files.ts";
import type { Change } from "./change.ts";
import { runProgram } from "./programs.ts";

/** Suits V8 to a process that is over in 20 ms. Deno throws cached code away when these change. */
export const V8_FLAGS: string = "--v8-flags=" + [
  // Deno caches what is compiled at load. With these two that is everything, even what an exception would ask for.
  "--no-lazy",
  "--no-enable-lazy-source-positions",
  // Even a large scan ends before the top compiler, a larger heap or early profiling would pay.
  "--no-turbofan",
  "--max-semi-space-size=1",
  "--invocation-count-for-feedback-allocation=100",
].join(",");

/** Starts the cache afresh by running `command`, which loads all of the hook. That also shows that it runs at all. */
export function refillCache(path: string, command: readonly string[]): Change {
  const clear = () => ifPresent(() => Deno.removeSync(path, { recursive: true }));
  const apply = async () => {
    clear();
    const { code, stderr } = await runProgram(command, { env: { DENO_DIR: path, DENO_NO_UPDATE_CHECK: "1" } });
    if (code !== 0) {
      clear();
      throw new ProjectLockError("failed", `the hook does not start: ${stderr}`);
    }
    // Deno leaves its databases in their write-ahead logs, which every call would then read from end to end.
    for (const { name } of listDirectory(path).filter(({ name }) => name.endsWith("-wal"))) {
      using cache = new DatabaseSync(`${path}/${name.slice(0, -"-wal".length)}`, { timeout: 1000 });
      cache.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    }
  };
  return { action: lstat(path) ? "update" : "create", path, apply };
}
