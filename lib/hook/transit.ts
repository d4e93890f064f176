/** Follows work that one step of a call puts in the way of the next, as in `git stash pop && git checkout .`. @module */

import { type Change, Commits, matcherFor } from "../checkout/deep.ts";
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
  /** Set once it is unstaged: from then on, the file alone holds the work of every layer. */
  isMerged?: boolean;
}

type Unstaging = Extract<Step, { type: "unstage" }>;

export class Transit {
  readonly #arrived = new Set<Scope>();
  /** The steps that have unstaged work since the last look at their checkout. */
  readonly #unstaging = new Set<Unstaging>();
  /** Git stages some of what it moves or takes out of the stash. */
  #gitCarries = false;

  constructor(readonly forecast: Forecast) {}

  note(step: Step): void {
    if (step.type === "unstage") this.#unstaging.add(step);
    this.#gitCarries ||= step.type === "change" || step.type === "unstash";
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
    for (const step of this.#unstaging) {
      if (step.checkout.root === root && this.#unstaging.delete(step)) await this.#unstage(step, changes);
    }
    return changes;
  }

  /** Saves the versions that only the index has. */
  keepStaged(checkout: Checkout, reached: Tracked[]): void {
    for (const { change: { path, layers, staged } } of reached) {
      const stored = staged && layers.length > 1 && { source: "index", ...staged } as const;
      if (stored) this.forecast.endangered.push({ checkout, path, stored, inTransit: true });
    }
  }

  /** Those of the files that `revision` has too. If it cannot be read, none is judged but all are saved. */
  async overlaidBy(revision: string, checkout: Checkout, reached: Tracked[]): Promise<Tracked[]> {
    if (!reached.length) return [];
    using commits = await Commits.open(checkout);
    const commit = commits.resolve(revision);
    if (commit) return reached.filter(({ change }) => commits.blobAt(commit, change.path));
    for (const { change: { path, layers } } of reached) {
      this.forecast.endangered.push({ checkout, path, ignored: layers.includes("ignored"), inTransit: true });
    }
    return [];
  }

  async #unstage({ checkout, paths, untracks, partly }: Unstaging, changes: Tracked[]): Promise<void> {
    const matches = matcherFor(paths), ledger = this.forecast.scene.ledgerOf(checkout);
    for (const tracked of changes) {
      const { layers, change: { path } } = tracked;
      if (!(layers.includes("staged") || (untracks && layers.includes("unstaged"))) || !matches(path)) continue;
      const layer = !untracks && await ledger.committed(path) ? "unstaged" : "untracked";
      tracked.layers = partly ? [...layers, layer] : [layer];
      tracked.isMerged = true;
    }
  }
}
