/** Reading the log. @module */

import { type LogEntry, readLog } from "../holds/log.ts";
import { withStore } from "../holds/store.ts";
import { requireCount } from "../usage.ts";
import { projectRoot } from "./root.ts";

/** Options of {@link log}. */
export interface LogOptions {
  /** Only what happened in the project at this path. Defaults to every project. */
  readonly path?: string;
  /** Only this action, such as `refuse` or `force-release`. */
  readonly action?: string;
  /** How many of the newest entries. Defaults to 50. */
  readonly limit?: number;
}

/** Who took, lost, forced or was refused what, oldest first. */
export function log({ path, action, limit }: LogOptions = {}): LogEntry[] {
  requireCount(limit, "limit");
  const root = path === undefined ? undefined : projectRoot(path);
  return withStore((store) => readLog(store, { root, action, limit }));
}
