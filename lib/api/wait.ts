/** Waiting for a project to come free. @module */

import { type Duration, MINUTE, parseDuration } from "../duration.ts";
import { identifyCaller } from "../holds/caller.ts";
import { obstacleIn } from "../holds/holder.ts";
import { type Store, withStore } from "../holds/store.ts";
import { pause } from "../pause.ts";
import { check, type CheckOptions } from "./inspect.ts";
import { projectRoot } from "./root.ts";
import { currentHolds, leaseTtlAt, type Status, statusOf } from "./status.ts";

/** Options of every call that can wait. */
export interface WaitingOptions {
  /** Stops the wait; the call then throws the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called after each look that found someone in the way. */
  readonly onWait?: (status: Status) => void;
}

/** Options of {@link waitUntilFree}. */
export interface WaitOptions extends CheckOptions, WaitingOptions {
  /** Defaults to 5 minutes. */
  readonly timeout?: Duration;
}

// Leases lapse and processes die without touching a file, so watching files could not replace polling.
const POLL_INTERVAL = 40;

/** Waits until nobody else holds the project, without taking it. Returns the last status, held if time ran out. */
export async function waitUntilFree(path: string = ".", options: WaitOptions = {}): Promise<Status> {
  const timeout = parseDuration(options.timeout ?? 5 * MINUTE, "timeout");
  const root = projectRoot(path);
  const ttl = leaseTtlAt(root);
  const caller = withStore((store) => identifyCaller(store, options.session));
  const look = (store: Store) => {
    const obstacle = obstacleIn(currentHolds(store, root, caller, ttl));
    return obstacle && statusOf(store, root, obstacle);
  };
  const first = check(root, options);
  if (!first.locked || first.mine) return first;
  // What was free a moment ago is reported as free, even if a rival has taken it since.
  return await poll(look, timeout, options) ? { locked: false, root: first.root } : check(root, options);
}

/** Looks until `look` finds nobody in the way, and says whether that came before the timeout. */
export async function poll(
  look: (store: Store) => Status | undefined,
  timeout: number,
  { signal, onWait }: WaitingOptions,
): Promise<boolean> {
  const deadline = performance.now() + timeout;
  while (true) {
    signal?.throwIfAborted();
    const status = withStore(look);
    if (!status) return true;
    if (performance.now() >= deadline) return false;
    onWait?.(status);
    await pause(POLL_INTERVAL);
  }
}
