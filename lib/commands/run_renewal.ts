/** Looks after the lock that `run` took, without ever disturbing the command or its exit status. @module */

import type { LockHandle } from "../api/acquire.ts";
import { canonical } from "../checkout/paths.ts";
import { DAY, MINUTE } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { readLock } from "../holds/locks.ts";
import { withStore } from "../holds/store.ts";
import { warn } from "../output.ts";
import { quoted } from "../text.ts";

const LONGEST_EXTENSION = 2 * MINUTE;

/** Extends the estimate shortly before it passes, and releases the lock when disposed of. */
export function keepRenewed(lock: LockHandle, estimate: number): AsyncDisposable {
  const root = canonical(lock.record.root);
  const extension = Math.min(estimate, LONGEST_EXTENSION);
  let ours = true;
  let renewal: Promise<void> | undefined;

  async function whileOurs(change: () => Promise<unknown>): Promise<void> {
    if (!ours) return;
    try {
      const found = withStore((store) => readLock(store, root));
      const stands = found.kind === "held" && found.record.lock_id === lock.record.lock_id;
      if (!stands) warn(`project-lock: The lock on ${quoted(root)} was lost while the command ran`);
      // A session that acquires its own run's lock means to keep it after the run.
      ours = stands && found.record.creator_pid === Deno.pid;
      if (ours) await change();
    } catch (error) {
      warn(`project-lock: ${messageOf(error)}`);
    }
  }

  const renewIn = (delay: number) =>
    setTimeout(() => {
      timer = renewIn(extension / 2);
      renewal = whileOurs(() => lock.renew(extension));
    }, delay);
  // A timer overflows after 24 days.
  let timer = renewIn(Math.min(estimate - extension / 2, 24 * DAY));

  return {
    async [Symbol.asyncDispose]() {
      clearTimeout(timer);
      await renewal;
      await whileOurs(lock.release);
    },
  };
}
