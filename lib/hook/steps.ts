/** Effects to what they do in each checkout whose changes are tracked. @module */

import { below, canonicalEntry, childOf, isWithin, parentOf } from "../checkout/paths.ts";
import { type Checkout, checkoutAt, worktreesOf } from "../checkout/repository.ts";
import { searchForRoots } from "../checkout/search.ts";
import { KERNEL_FILES } from "../checkout/site.ts";
import { lstat } from "../files.ts";
import { visitedRootsBelow } from "../holds/visits.ts";
import type { Effect, FileEffect, GitEffect, GitOperation, OwnCommand } from "../shell/effects.ts";
import { stepsBeforeRemoval } from "./removals.ts";
import type { Scene } from "./scene.ts";
import { reachesNested } from "./targets.ts";

/** Acts on one file. A `touch` keeps its content; a `move` takes it `to` an absolute path. */
export interface FileStep {
  readonly type: "file";
  readonly action: "overwrite" | "touch" | "move";
  readonly path: string;
  readonly to?: string;
}

/** Acts on all below some paths, or moves all below one. An `ignored` checkout is nobody's work. */
export interface TreeStep {
  readonly type: "tree";
  readonly action: "remove" | "sweep" | "move";
  readonly within: string[];
  readonly ignored?: boolean;
  readonly to?: string;
}

/** Makes the changes at or below some paths the caller's. */
export interface Adoption {
  readonly type: "adopt";
  readonly within: readonly string[];
}

/** Paths are relative to the checkout's top level. */
export type Step = { readonly checkout: Checkout } & (FileStep | TreeStep | Adoption | GitOperation);

export function stepsOf(scene: Scene, effects: readonly Effect[]): Step[] {
  // `rm -rf x` on one file is how agents remove any file; on many, it is the clearing of a tree.
  const clears = effects.filter((effect) => effect.kind === "remove" && effect.bulk).length > 1;
  const steps: Step[] = [];
  // Directories that may not be there yet, but will hold what an earlier step moves.
  const landings = new Set<string>();
  for (const effect of effects) {
    if (effect.kind === "maybe" || effect.kind === "found" || KERNEL_FILES.test(effect.path)) continue;
    const found = effect.kind === "own"
      ? adoptions(scene, effect)
      : effect.kind === "git"
      ? gitSteps(effect)
      : fileSteps(scene, effect, clears, landings);
    for (const step of found) if (scene.tracks(step.checkout) && !joins(step, steps.at(-1))) steps.push(step);
    if (effect.kind === "move") landings.add(found[0]?.type === "tree" ? effect.to : parentOf(effect.to));
  }
  return steps;
}

/** The operands of one command make one step, so that they get one answer. */
function joins(step: Step, last: Step | undefined): boolean {
  const alike = step.type === "tree" && last?.type === "tree" && step.action === last.action && !step.to &&
    step.checkout.root === last.checkout.root;
  if (alike) last.within.push(...step.within);
  return alike;
}

function gitSteps({ path, operation }: GitEffect): Step[] {
  const checkout = checkoutAt(path);
  return checkout ? [{ checkout, ...operation }] : [];
}

/** With options it may adopt for someone else, or not at all. */
function adoptions(scene: Scene, { path: cwd, args: [command, ...paths] }: OwnCommand): Step[] {
  if (command !== "adopt" || paths.some((word) => !word || word.startsWith("-"))) return [];
  return paths.map((written) => canonicalEntry(written, cwd)).flatMap((path) => {
    const checkout = scene.sites.of(path)?.checkout;
    return checkout ? [{ checkout, type: "adopt", within: [below(path, checkout.root)] }] : [];
  });
}

function fileSteps(
  scene: Scene,
  effect: Exclude<FileEffect, { kind: "maybe" }>,
  clears: boolean,
  landings: ReadonlySet<string>,
): Step[] {
  if (effect.kind === "sweep" && effect.keepsContent) return [];
  const { path } = effect;
  const around = scene.sites.of(path)?.checkout;
  const checkout = around && !isWithin(path, childOf(around.root, ".git")) ? around : undefined;
  const to = effect.kind === "move" ? effect.to : undefined;
  const isTree = lstat(path)?.isDirectory || (effect.kind === "remove" && effect.bulk && clears) ||
    landings.values().some((landing) => isWithin(landing, path));

  if (effect.kind === "write" || !isTree) {
    const action = to ? "move" : effect.kind === "write" && effect.keepsContent ? "touch" : "overwrite";
    return checkout && !isTree ? [{ checkout, type: "file", action, path: below(path, checkout.root), to }] : [];
  }
  const action = effect.kind;
  const nested = action !== "move" && reachesNested(effect) ? checkoutsBelow(scene, path, checkout) : [];
  return [
    ...action === "remove" ? stepsBeforeRemoval(path, [...around ? [around] : [], ...nested]) : [],
    ...checkout ? [{ checkout, type: "tree", action, within: [below(path, checkout.root)], to } satisfies Step] : [],
    ...nested.map((checkout): Step => ({ checkout, type: "tree", action, within: [""] })),
  ];
}

/** Inside a checkout, the scan reports the nested repositories that this misses. */
function checkoutsBelow(scene: Scene, directory: string, around: Checkout | undefined): Checkout[] {
  const likely = around ? worktreesOf(around.commonDir).map(({ root }) => root) : searchForRoots(directory);
  return [...new Set([...visitedRootsBelow(scene.store, directory), ...likely])]
    .filter((root) => root !== directory && isWithin(root, directory))
    .flatMap((root) => checkoutAt(root) ?? []);
}
