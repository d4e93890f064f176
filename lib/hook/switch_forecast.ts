/** Who would find another branch under their feet. @module */

import { isRival } from "../holds/owners.ts";
import type { Actor, Session } from "../holds/sessions.ts";
import { othersAt, standsAside } from "../holds/visits.ts";
import { judgeSwitch } from "../policy/shared_state.ts";
import type { Finding } from "../policy/verdict.ts";
import type { Scene } from "./scene.ts";

/** The other open sessions that work from a checkout or have written there. */
export function companyAt(scene: Scene, root: string): Session[] {
  return othersAt(scene.store, root, scene.session, scene.settingsAt(root).leaseTtl, Date.now());
}

/** `authors` are those whose work is uncommitted there. */
export function forecastSwitch(scene: Scene, root: string, authors: readonly Actor[]): Finding[] {
  const owners = scene.ownersAt(root);
  const editors = new Set(owners.of(authors).filter(isRival).map(({ session }) => session));
  // Under the caller's own lock, others can only be reading.
  const { exclusive } = scene.holdsAt(root);
  const isAtWork = ({ id, midTurn, place }: Session) =>
    midTurn && place === root && !exclusive && !standsAside(scene.store, root, id);
  const bystanders = companyAt(scene, root).filter((session) => editors.has(session.id) || isAtWork(session))
    .map(({ id }) => ({ owner: owners.of([{ session: id }])[0], hasEdits: editors.has(id) }));
  return judgeSwitch(root, bystanders);
}
