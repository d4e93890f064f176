/** Looks over a whole checkout, so that each change is known before something writes on top of it. @module */

import { type Checkout, isSmall } from "../checkout/repository.ts";
import { attribute } from "../holds/attribution.ts";
import type { Ledger } from "../holds/edits.ts";
import { claimBriefing, readVisit } from "../holds/visits.ts";
import { briefing, type OwnedChange } from "../policy/guard.ts";
import type { Finding } from "../policy/verdict.ts";
import type { Scene } from "./scene.ts";

/** Changes past this many are still attributed when they matter, only not ahead of time. */
const MOST_CHANGES = 5_000;

const surveys = new WeakMap<Ledger, Promise<OwnedChange[]>>();

/** One event can have several reasons to look, and needs one scan. */
export async function survey(scene: Scene, checkout: Checkout): Promise<OwnedChange[]> {
  if (!scene.tracks(checkout)) return [];
  return await surveys.getOrInsertComputed(scene.ledgerOf(checkout), () => lookOver(scene, checkout));
}

async function lookOver(scene: Scene, checkout: Checkout): Promise<OwnedChange[]> {
  const { scanChanges } = await import("../checkout/deep.ts");
  const [ledger, owners] = [scene.ledgerOf(checkout), scene.ownersAt(checkout.root)];
  const changes = await scanChanges(checkout);
  // A heap of new files must not hide the edits.
  const trackedFirst = changes.toSorted((a, b) => Number(!a.indexed) - Number(!b.indexed));
  const owned = await attribute(ledger, owners, trackedFirst.slice(0, MOST_CHANGES));
  scene.store.transaction(() => {
    ledger.histories.forgetAllBut(changes.map(({ path }) => path), scene.now);
    ledger.histories.save();
  });
  return owned;
}

/** The one note that a session gets on the person's changes in a checkout. */
export async function brief(scene: Scene, checkout: Checkout, onlyIfQuick: boolean): Promise<Finding[]> {
  const { store, session } = scene;
  const { root } = checkout;
  if (readVisit(store, root, session)?.briefed !== 0 || scene.settingsAt(root).guard === "off") return [];
  if ((onlyIfQuick && !isSmall(checkout)) || !claimBriefing(store, root, session)) return [];
  return briefing(root, await survey(scene, checkout));
}
