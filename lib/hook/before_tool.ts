/** Judges a tool call and, if it may run, records it. @module */

import { effectsOf, isShell, type ToolCall } from "../harness/tools.ts";
import { beginCall, dropCall, endAskedCalls, type Scope } from "../holds/calls.ts";
import { recordDisplaced } from "../holds/displaced.ts";
import { releaseLease } from "../holds/leases.ts";
import { writeLog } from "../holds/log.ts";
import { readMarker } from "../holds/marker.ts";
import { recordStashing } from "../holds/stashes.ts";
import { messageOf } from "../errors.ts";
import { judgeAccess } from "../policy/access.ts";
import { decide, type Finding, type Verdict } from "../policy/verdict.ts";
import type { Effect } from "../shell/effects.ts";
import { addWarning } from "../warnings.ts";
import type { Exchange } from "./exchange.ts";
import { anticipateLocking, yieldToWaiters } from "./locking.ts";
import { lease, leasePlace, visit, visitPlace } from "./presence.ts";
import { rescue } from "./rescuing.ts";
import { type Review, review } from "./review.ts";
import type { Scene } from "./scene.ts";
import { checkoutsIn, scopesOf } from "./scopes.ts";
import { brief } from "./survey.ts";
import { endFinishedEdits } from "./unreported.ts";

export async function beforeTool(exchange: Exchange, call: ToolCall): Promise<Verdict> {
  const { scene, adapter } = exchange;
  await endFinishedEdits(scene);
  const effects = await effectsOf(call, adapter, scene.settingsAt(scene.place).readOnly);
  const reviewed = await review(scene, effects, { byFileTool: !isShell(call), canAsk: adapter.canAsk });
  const { endangered } = reviewed.forecast;
  const scopes = scopesOf(scene, effects);

  await yieldToWaiters(scene, reviewed.targets);
  const { verdict, admission } = exchange.record(() => {
    const verdict = reviewed.verdict();
    endAskedCalls(scene.store, scene.actor, call.key, scene.now);
    exchange.tell(...leasePlace(scene));
    logObjections(scene, call, verdict);
    if (verdict.decision === "deny") return { verdict };
    const asked = verdict.decision === "ask";
    return { verdict, admission: admit(exchange, { ...call, asked }, effects, scopes, reviewed) };
  });
  if (!admission) return verdict;
  const outrun = backOutIfOutrun(scene, admission, adapter.canAsk);
  if (outrun) return outrun;

  exchange.tell(...verdict.notes);
  if (endangered.length) {
    const occasion = { at: scene.now, cause: `${call.tool} ${call.subject ?? ""}`, session: scene.session };
    await rescue(exchange.installation.openRescue, endangered, occasion).then(
      (notes) => exchange.tell(...notes),
      (error) => addWarning(`Nothing was saved for rescue before this call: ${messageOf(error)}`),
    );
  }
  // What a call adopts is not the person's by the time that it is read.
  const adopts = effects.some((effect) => effect.kind === "own" && effect.args[0] === "adopt");
  if (verdict.decision === "ask" || adopts) return verdict;
  for (const checkout of checkoutsIn(scene, scopes, "known")) exchange.tell(...await brief(scene, checkout, true));
  return verdict;
}

function logObjections({ store, session }: Scene, { tool, subject = "" }: ToolCall, verdict: Verdict): void {
  const action = verdict.decision === "ask" ? "ask" : "refuse";
  for (const { root, summary } of verdict.objections) {
    writeLog(store, action, root, session, `${tool} ${subject.slice(0, 200)}: ${summary}`);
  }
}

interface Admission {
  readonly call: number;
  readonly leased: readonly string[];
}

function admit(
  exchange: Exchange,
  call: ToolCall & { asked: boolean },
  effects: Effect[],
  scopes: Scope[],
  reviewed: Review,
): Admission {
  const { scene } = exchange;
  const { store } = scene;
  const leased = reviewed.targets.filter(({ root, need }) => {
    const notes = need.kind === "entry" && need.known && lease(scene, root);
    if (notes) exchange.tell(...notes);
    return notes;
  }).map(({ root }) => root);

  const written = checkoutsIn(scene, scopes, "any");
  for (const checkout of written) exchange.tell(...visit(scene, checkout, true));
  if (!written.some(({ root }) => root === scene.checkout?.root)) exchange.tell(...visitPlace(scene));

  const own = effects.filter((effect) => effect.kind === "own");
  anticipateLocking(scene, effects);
  const background = call.background ? call.subject : undefined;
  const id = beginCall(
    store,
    scene.actor,
    { ...call, background, own: isShell(call) ? own : undefined, scopes: [...scopes, ...reviewed.forecast.carried] },
    scene.now,
  );
  for (const { origin, files } of reviewed.forecast.stashings) recordStashing(store, id, origin, files);
  for (const version of isShell(call) ? reviewed.forecast.displaced : []) {
    recordDisplaced(store, id, version, scene.now);
  }
  return { call: id, leased };
}

/** An `acquire` that cannot write the store makes its marker and then looks for a lease. We do the reverse. */
function backOutIfOutrun(scene: Scene, { call, leased }: Admission, canAsk: boolean): Verdict | undefined {
  const need = { kind: "entry", known: true, byFileTool: false } as const;
  const findings = leased.filter((root) => readMarker(root).kind !== "free")
    .flatMap((root): Finding | [] =>
      judgeAccess({ root, isCheckout: !!scene.sites.of(root)?.checkout, need }, scene) ?? []
    );
  const verdict = decide(findings, canAsk, (root) => scene.settingsAt(root).enforce);
  if (verdict.decision === "pass") return undefined;
  scene.store.transaction(() => {
    dropCall(scene.store, call);
    for (const root of leased) releaseLease(scene.store, root, scene.session);
  });
  return verdict;
}
