/** Follows work that one step of a call puts in the way of the next, as in `git stash pop && git checkout .`. @module */

import type { Change } from "../checkout/deep.ts";
import { below, isWithin } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { compareWithIndex } from "../checkout/status/file.ts";
import type { Scope } from "../holds/calls.ts";
import type { Actor } from "../holds/sessions.ts";
import type { Layer } from "../shell/effects.ts";
import type { Forecast } from "./forecast.ts";
import type { Step } from "./steps.ts";

/** A change, and the layers that it will be in after the steps so far. */
export interface Tracked {
  readonly change: Change;
  layers: readonly Layer[];
  /** The authors of a change that an earlier step brings, and that is not on disk yet. */
  readonly carried?: readonly Actor[];
}

export class Transit {
  readonly #arrived = new Set<Scope>();
  /** The checkouts in which a step may have unstaged work since the last look. */
  readonly #unstaging = new Set<string>();
  /** Git stages some of what it moves or takes out of the stash. */
  #gitCarries = false;

  constructor(readonly forecast: Forecast) {}

  note({ type, checkout }: Step): void {
    if (type === "change") this.#unstaging.add(checkout.root);
    this.#gitCarries ||= type === "change" || type === "unstash";
  }

  /** Brings the changes of a checkout up to the steps so far. */
  async applyTo(checkout: Checkout, changes: Tracked[]): Promise<Tracked[]> {
    const { root } = checkout;
    for (const scope of this.forecast.carried) {
      if (!scope.carried || this.#arrived.has(scope) || !isWithin(scope.path, root)) continue;
      this.#arrived.add(scope);
      const path = below(scope.path, root);
      const { indexed } = await compareWithIndex(checkout, path, undefined);
      const layers: Layer[] = indexed ? ["unstaged"] : this.#gitCarries ? ["staged", "untracked"] : ["untracked"];
      changes.push({ change: { path, layers, deleted: false }, layers, carried: scope.carried });
    }
    if (!this.#unstaging.delete(root)) return changes;
    for (const tracked of changes.filter(({ layers }) => layers.includes("staged"))) {
      const committed = await this.forecast.scene.ledgerOf(checkout).committed(tracked.change.path);
      tracked.layers = [...tracked.layers, committed ? "unstaged" : "untracked"];
    }
    return changes;
  }
}
