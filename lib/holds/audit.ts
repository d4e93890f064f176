import { messageOf, ProjectLockError } from "../errors.ts";
import { canonicalJson } from "../json.ts";
import { writeLog } from "./log.ts";
import { timestamp } from "./marker.ts";
import type { Store } from "./store.ts";

/** Someone sets aside a hold that is not theirs. */
export interface Override {
  readonly action: string;
  readonly root: string;
  readonly reason: string;
  readonly [key: string]: unknown;
}

/** Records an override before it happens. If this throws, the override must not go ahead. */
export function auditOverride(entry: Override, by: string | undefined, store: Store): void {
  try {
    if (!store.writable) throw new Error(store.readOnlyBecause);
    const line = new TextEncoder().encode(`${canonicalJson({ at: timestamp(Date.now()), ...entry })}\n`);
    using trail = Deno.openSync(`${store.directory}/audit.jsonl`, { append: true, create: true, mode: 0o600 });
    const { size } = trail.statSync();
    if (trail.writeSync(line) < line.length) {
      trail.truncateSync(size);
      throw new Error("The disk is full");
    }
    trail.syncSync();
    const detail = entry.owner ? `from ${entry.owner}: ${entry.reason}` : entry.reason;
    writeLog(store, entry.action, entry.root, by ?? null, detail);
  } catch (error) {
    throw new ProjectLockError("store", `Nothing was changed, because it could not be audited. ${messageOf(error)}`);
  }
}
