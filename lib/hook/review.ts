/** Effects to a verdict. The hook and `explain` both come through here, and nothing is recorded. @module */

import { worktreesOf } from "../checkout/repository.ts";
import { judgeAccess, type Target } from "../policy/access.ts";
import { decide, type Finding, type Verdict } from "../policy/verdict.ts";
import type { Effect } from "../shell/effects.ts";
import { Forecast } from "./forecast.ts";
import type { Scene } from "./scene.ts";
import { type Step, stepsOf } from "./steps.ts";
import { targetsOf } from "./targets.ts";

export interface Review {
  readonly targets: readonly Target[];
  readonly forecast: Forecast;
  /** Reads the holds again. Asked inside a transaction, the answer stands until that ends. */
  verdict(): Verdict;
}

export interface Manner {
  readonly byFileTool: boolean;
  readonly canAsk: boolean;
}

export async function review(
  scene: Scene,
  effects: readonly Effect[],
  { byFileTool, canAsk }: Manner,
): Promise<Review> {
  await readHeads(scene, effects);
  const targets = targetsOf(scene, effects, byFileTool);
  const access = () => targets.flatMap((target) => judgeAccess(target, scene) ?? []);
  const verdictOn = (findings: Finding[]) => decide(findings, canAsk, (root) => scene.settingsAt(root).enforce);

  const wanted = stepsOf(scene, effects);
  const early = wanted.length ? verdictOn(access()) : undefined;
  if (early?.decision === "deny") return { targets, forecast: await Forecast.of(scene, []), verdict: () => early };

  const forecast = await Forecast.of(scene, wanted);
  const verdict = () => {
    const holds = access();
    const barred = verdictOn(holds);
    if (barred.decision === "deny") return barred;
    return verdictOn([...holds, ...wanted.flatMap((step) => racesAt(forecast, step)), ...forecast.findings]);
  };
  return { targets, forecast, verdict };
}

/** Targets and visits need them, and cannot wait for the reader of reftables to load. */
async function readHeads(scene: Scene, effects: readonly Effect[]): Promise<void> {
  for (const effect of effects) {
    const checkout = scene.sites.of(effect.path)?.checkout;
    if (!checkout) continue;
    const isShared = effect.kind === "git" && effect.operation.type === "shared";
    for (const each of isShared ? worktreesOf(checkout.commonDir) : [checkout]) {
      await scene.ledgerOf(each).baseline.head();
    }
  }
}

function racesAt(forecast: Forecast, step: Step): Finding[] {
  if (step.type !== "file" || step.action === "touch" || forecast.ignored.has(step)) return [];
  const changes = [{ path: step.path, layers: [], owners: forecast.writersOf(step) }];
  return forecast.judge({ action: "overwrite", root: step.checkout.root, changes });
}
