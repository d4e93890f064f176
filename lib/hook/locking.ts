/** What the hook does for those who take and release locks through the CLI. @module */

import { SECOND } from "../duration.ts";
import { dropBacking, rememberRoot } from "../holds/locks.ts";
import { readMarker } from "../holds/marker.ts";
import { hasWaiter } from "../holds/queue.ts";
import { pause } from "../pause.ts";
import type { Target } from "../policy/access.ts";
import type { Effect } from "../shell/effects.ts";
import type { Scene } from "./scene.ts";
import { rootNamedBy } from "./targets.ts";

/** A waiter looks 25 times a second, and shows that it lives once a second. */
const [LONGEST_YIELD, WAITER_SILENCE, PAUSE] = [SECOND, 2 * SECOND, 20];

/** In a client's sandbox, `acquire` and `release` can make and remove a marker but cannot tell the store. */
export function anticipateLocking(scene: Scene, effects: readonly Effect[]): void {
  for (const effect of effects) {
    // From here on the marker may be gone, and the lock must outlive it.
    const { operation } = effect.kind === "git" ? effect : {};
    if (operation && "layers" in operation && operation.layers.includes("ignored")) return;
    if (effect.kind !== "own" || !["acquire", "release"].includes(effect.args[0])) continue;
    const root = rootNamedBy(scene, effect);
    if (effect.args[0] === "acquire") rememberRoot(scene.store, root);
    else if (scene.holdsAt(root).exclusive && readMarker(root).kind === "held") dropBacking(scene.store, root);
  }
}

/** Lets `acquire --wait` have a checkout that has just come free. A waiter that died costs a pause, not a refusal. */
export async function yieldToWaiters(scene: Scene, targets: readonly Target[]): Promise<void> {
  const isDue = ({ root, need }: Target) => {
    if (need.kind !== "entry" || !need.known || !hasWaiter(scene.store, root, WAITER_SILENCE)) return false;
    const { lock, lease } = scene.holdsAt(root);
    return !lock && !lease;
  };
  for (let waited = 0; waited < LONGEST_YIELD && targets.some(isDue); waited += PAUSE) {
    await pause(PAUSE);
  }
}
