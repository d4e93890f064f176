/** Every event other than the start of a tool call. @module */

import { below } from "../checkout/paths.ts";
import { checkoutAt, isSmall } from "../checkout/repository.ts";
import { SECOND } from "../duration.ts";
import type { ToolCall } from "../harness/tools.ts";
import { beginCall, endBackgroundCalls, endCalls, finishCall, isAnnouncedSince } from "../holds/calls.ts";
import { rootsLeasedBy } from "../holds/leases.ts";
import { prune } from "../holds/pruning.ts";
import {
  closeSession,
  inherit,
  LONGEST_SILENCE,
  markCleared,
  markStarted,
  markSubagent,
  readSession,
  runningSubagents,
  setMidTurn,
} from "../holds/sessions.ts";
import type { Exchange } from "./exchange.ts";
import { greeting, leasePlace, releaseUnlessBusy, visitPlace } from "./presence.ts";
import { checkoutsIn } from "./scopes.ts";
import { brief, survey } from "./survey.ts";

/** How long after an edit the user's own hook may still be rewriting the file. */
const FORMATTING = 10 * SECOND;
/** How long a detached hook may take to start. A payload that seems older comes from another clock. */
const LONGEST_DELAY = 10 * SECOND;

export function startSession(exchange: Exchange): void {
  const { scene, event } = exchange;
  const { store, session, now } = scene;
  exchange.record(() => {
    markStarted(store, session);
    if (event.cleared) inherit(store, session, exchange.sighting, now);
    exchange.tell(...leasePlace(scene), ...greeting(scene), ...visitPlace(scene));
    prune(store, now);
  });
}

export async function startTurn(exchange: Exchange): Promise<void> {
  const { scene } = exchange;
  exchange.record(() => {
    endCalls(scene.store, scene.actor, true, scene.now);
    exchange.tell(...leasePlace(scene), ...visitPlace(scene));
  });
  if (scene.checkout) await survey(scene, scene.checkout);
}

/** Notes what the call has written while that is still nobody else's doing. */
export async function afterTool(exchange: Exchange, call: ToolCall): Promise<void> {
  const { scene, adapter, installation, event: { project, duration, sentAt } } = exchange;
  const { store, actor, checkout, now } = scene;
  const lingers = call.kind === "write" && adapter.mayRewriteAfter?.(call.tool, project);
  const scopes = exchange.record(() => {
    // MCP tools are not judged, but what they write is the agent's.
    if (checkout && duration && call.tool.startsWith("mcp__")) {
      beginCall(
        store,
        actor,
        { key: call.key, scopes: [{ path: checkout.root, reach: "maybe" }] },
        now - duration - SECOND / 10,
      );
    }
    // Without call ids, news that was overtaken would end the repetition of its call.
    const isLate = installation.detached && sentAt && now - sentAt < LONGEST_DELAY;
    if (isLate && isAnnouncedSince(store, scene.session, call.key, sentAt)) return [];
    return finishCall(store, scene.session, call.key, lingers ? now + FORMATTING : now);
  });
  for (const checkout of checkoutsIn(scene, scopes, "known").filter((checkout) => scene.tracks(checkout))) {
    const inside = scopes.filter(({ path }) => scene.sites.of(path)?.checkout?.root === checkout.root);
    const ledger = scene.ledgerOf(checkout);
    if (inside.some(({ reach }) => reach === "tree")) await survey(scene, checkout);
    else for (const { path, reach } of inside) if (reach !== "maybe") await ledger.look(below(path, checkout.root));
    exchange.tell(...await brief(scene, checkout, false));
  }
  // What an unknown program wrote must be on record before someone else writes on top of it.
  for (const checkout of checkoutsIn(scene, scopes.filter(({ reach }) => reach === "maybe"), "any")) {
    const hasCompany = scene.settingsAt(checkout.root).claim === "files" || scene.actor.agent;
    if (hasCompany && isSmall(checkout)) await survey(scene, checkout);
  }
  if (scopes.length) scene.store.transaction(() => scene.saveLedgers());
}

export async function endTurn(exchange: Exchange): Promise<void> {
  const { scene, event: { background } } = exchange;
  const { store, session, now } = scene;
  const worked = exchange.record(() => {
    const roots = rootsLeasedBy(store, session);
    setMidTurn(store, session, false);
    endCalls(store, scene.actor, false, now);
    if (background) {
      for (const agent of runningSubagents(store, session, now)) {
        if (!background.agents.includes(agent)) retire(exchange, agent);
      }
      for (const agent of background.agents) markSubagent(store, { session, agent }, now + LONGEST_SILENCE);
      endBackgroundCalls(store, session, background.commands, now);
    }
    releaseUnlessBusy(scene);
    exchange.tell(...visitPlace(scene));
    return roots;
  });
  for (const root of new Set([...worked, ...scene.checkout ? [scene.checkout.root] : []])) {
    const checkout = checkoutAt(root);
    if (checkout) await survey(scene, checkout);
  }
}

export function stopSubagent(exchange: Exchange): void {
  const { scene } = exchange;
  exchange.record(() => {
    retire(exchange, scene.actor.agent!);
    if (!readSession(scene.store, scene.session, 0, scene.now)?.midTurn) releaseUnlessBusy(scene);
  });
}

export function endSession(exchange: Exchange): void {
  const { store, session, now } = exchange.scene;
  exchange.record(() => (exchange.event.cleared ? markCleared : closeSession)(store, session, now));
}

function retire({ scene: { store, session, now } }: Exchange, agent: string): void {
  markSubagent(store, { session, agent }, 0);
  endCalls(store, { session, agent }, false, now);
}
