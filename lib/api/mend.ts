/** Mends what a sandbox, a crash or `git clean` left undone: the registry, the exclude entry and the marker. @module */

import { messageOf } from "../errors.ts";
import { exclusively, hideMarker, lockSite, removeBacking, rewriteMarker, writeBacking } from "../holds/lock_files.ts";
import { readLock } from "../holds/locks.ts";
import { readMarker } from "../holds/marker.ts";
import { type Store, withStore } from "../holds/store.ts";
import { quoted } from "../text.ts";
import { addWarning } from "../warnings.ts";

/** Whether a root's marker and its backing disagree. `registered` says that the registry has it, row or no row. */
export function isAmiss(store: Store, root: string, registered = false): boolean {
  if (!store.writable) return false;
  const row = store.get<{ id: string | null }>("SELECT lock_id AS id FROM locks WHERE root = ?", root);
  const marker = readMarker(root);
  if (marker.kind === "held") return row?.id !== marker.record.lock_id;
  if (marker.kind === "damaged") return readLock(store, root).kind === "held";
  return row ? row.id !== null || !isAcquireUnderway(store) : registered;
}

/** The hook notes a root before a sandboxed `acquire` runs, and the note must outlast a `watch` in between. */
function isAcquireUnderway(store: Store): boolean {
  const underway = `SELECT 1 FROM calls WHERE ended_at IS NULL AND deadline > ? AND own LIKE '%"acquire"%'`;
  return store.get(underway, Date.now()) !== undefined;
}

export async function mend(root: string): Promise<void> {
  const site = await lockSite(root);
  try {
    withStore((store) =>
      exclusively(store, () => {
        const lock = readLock(store, root);
        if (lock.kind === "free") removeBacking(store, site);
        if (lock.kind !== "held") return;
        hideMarker(root);
        if (readMarker(root).kind === "held") writeBacking(store, site, lock.record);
        else rewriteMarker(store, root, lock.record);
      })
    );
  } catch (error) {
    // The lock reads the same unmended, so a full disk must not keep anyone from looking at it.
    addWarning(`Could not tidy up the lock on ${quoted(root)}: ${messageOf(error)}`);
  }
}
