/** Ends calls whose end was never reported: the client sends nothing for a failed patch or a declined prompt. @module */

import { below } from "../checkout/paths.ts";
import { changeTimeOf } from "../checkout/times.ts";
import { SECOND } from "../duration.ts";
import { lstat } from "../files.ts";
import { endCall, openFileCalls } from "../holds/calls.ts";
import type { Scene } from "./scene.ts";

/**
 * A file tool writes once, so it is done when its files have changed. Another actor's may be in the middle of that,
 * and is given a moment; or it was rejected, and the change is the person's.
 */
export async function endFinishedEdits(scene: Scene): Promise<void> {
  const { store, actor, now } = scene;
  for (const { id, session, agent, startedAt, paths } of openFileCalls(store)) {
    const times = paths.map(lstat).map((info) => info ? changeTimeOf(info) : 0);
    const isOwn = session === actor.session && agent === actor.agent;
    const last = Math.max(...times);
    if (times.some((time) => time < startedAt) || (!isOwn && last >= now - SECOND)) continue;
    endCall(store, id, last, !isOwn);
    for (const path of paths) {
      const checkout = scene.sites.of(path)?.checkout;
      if (checkout && scene.tracks(checkout)) await scene.ledgerOf(checkout).look(below(path, checkout.root));
    }
  }
}
