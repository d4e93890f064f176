import type { Checkout } from "../checkout/repository.ts";
import { KERNEL_FILES } from "../checkout/site.ts";
import type { Scope } from "../holds/calls.ts";
import { distinctBy } from "../lists.ts";
import type { Effect, GitOperation } from "../shell/effects.ts";
import type { Scene } from "./scene.ts";

/** Where a call may leave changes. Places outside Git count too: they may become checkouts. */
export function scopesOf(scene: Scene, effects: readonly Effect[]): Scope[] {
  return effects.filter(({ path }) => !KERNEL_FILES.test(path)).flatMap((effect): Scope[] => {
    const { path } = effect;
    switch (effect.kind) {
      case "write":
        return [{ path, reach: "file" }];
      case "remove":
        return [{ path, reach: "gone" }];
      case "move":
        return [{ path, reach: "gone" }, { path: effect.to, reach: "arrival" }];
      case "sweep":
        return [{ path, reach: "tree" }];
      case "maybe":
        return [{ path: scene.sites.of(path)?.checkout?.root ?? path, reach: "maybe" }];
      case "found":
        return [{ path, reach: "new" }];
      case "git":
        return mayWrite(effect.operation) ? [{ path, reach: "tree" }] : [];
      case "own":
        return [];
    }
  });
}

function mayWrite(operation: GitOperation): boolean {
  if (operation.type === "unstash") return operation.action === "apply" || operation.action === "pop";
  return operation.type !== "stage" && operation.type !== "shared";
}

/** The checkouts that the scopes lie in: `any` of them, or those that are `known` to be written. */
export function checkoutsIn(scene: Scene, scopes: readonly Scope[], which: "known" | "any"): Checkout[] {
  const found = scopes.filter(({ reach }) => reach !== "new" && (which === "any" || reach !== "maybe"))
    .flatMap(({ path }) => scene.sites.of(path)?.checkout ?? []);
  return distinctBy(found, ({ root }) => root);
}
