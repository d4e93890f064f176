/** A session's presence in checkouts: its leases, and what it is told on being there. @module */

import type { Checkout } from "../checkout/repository.ts";
import { ranWideCall } from "../holds/authorship.ts";
import { isWritingInBackground } from "../holds/calls.ts";
import { obstacleIn } from "../holds/holder.ts";
import { claimLease, releaseLease, rootsLeasedBy, takeOverLease } from "../holds/leases.ts";
import { runningSubagents } from "../holds/sessions.ts";
import { readVisit, recordVisit } from "../holds/visits.ts";
import { NAMELESS } from "../harness/event.ts";
import { holdLines } from "../policy/access.ts";
import { leaveFor, nameOfSession } from "../policy/phrases.ts";
import type { Finding } from "../policy/verdict.ts";
import { quoted } from "../text.ts";
import type { Scene } from "./scene.ts";

/** Takes the lease on `root` if one is due and nothing is in the way. Absent if none was taken. */
export function lease(scene: Scene, root: string): Finding[] | undefined {
  const { store, session, now } = scene;
  const { leases, claim, enforce } = scene.settingsAt(root);
  if (!leases || enforce === "off" || claim === "files" || claim === "explicit" || session === NAMELESS) {
    return undefined;
  }
  const holds = scene.holdsAt(root);
  if (holds.exclusive || holds.lease || obstacleIn(holds)) return undefined;
  if (holds.lapsed) takeOverLease(store, holds.lapsed, session, now);
  claimLease(store, root, session, now);
  if (!holds.lapsed) return [];
  const { client, id } = holds.lapsed.session;
  const summary = `you took over a stale lease on ${quoted(root)} from ${nameOfSession(client, id)}. ` +
    "It may have left work unfinished there.";
  return [{ weight: "note", root, summary }];
}

/** In `start` mode, being in a checkout is enough to lease it. */
export function leasePlace(scene: Scene): Finding[] {
  const { place } = scene;
  return place && scene.settingsAt(place).claim === "start" && lease(scene, place) || [];
}

export function releaseUnlessBusy({ store, session, now }: Scene): void {
  if (runningSubagents(store, session, now).length || isWritingInBackground(store, session, now)) return;
  for (const root of rootsLeasedBy(store, session)) releaseLease(store, root, session);
}

/** Records a visit, and says so if someone else has moved HEAD since the last. */
export function visit(scene: Scene, checkout: Checkout, writes: boolean): Finding[] {
  const { store, session, now } = scene;
  const { root } = checkout;
  if (!scene.tracks(checkout)) return [];
  const { branch = "a detached HEAD", commit = "" } = scene.ledgerOf(checkout).baseline.knownHead ?? {};
  const head = `${branch} at ${commit.slice(0, 10) || "no commit"}`;
  const last = readVisit(store, root, session);
  recordVisit(store, root, session, head, writes, now);
  if (!last || last.head === head || ranWideCall(store, session, root, last.seenAt)) return [];
  const summary = `HEAD moved under you in ${quoted(root)}, from ${quoted(last.head)} to ${quoted(head)}. ` +
    "Read files again before you edit them.";
  return [{ weight: "note", root, summary }];
}

/** A visit to the checkout that the session works from, with nothing written. */
export function visitPlace(scene: Scene): Finding[] {
  return scene.checkout ? visit(scene, scene.checkout, false) : [];
}

/** Tells a newcomer who holds its checkout. */
export function greeting(scene: Scene): Finding[] {
  const { place: root, checkout } = scene;
  const hold = root && obstacleIn(scene.holdsAt(root));
  if (!hold) return [];
  const summary = `${quoted(root)} is in use by someone else. You can read there, but writes are refused meanwhile.`;
  return [{
    weight: "note",
    root,
    summary,
    details: holdLines(hold, scene.now),
    remedies: checkout && [leaveFor(root)],
  }];
}
