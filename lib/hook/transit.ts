/**
 * The changes of each checkout as the steps so far will leave them, so that work is followed when one step puts it in
 * the way of the next, as in `git stash pop && git checkout .`. Each checkout is scanned once.
 *
 * @module
 */

import { type Change, matcherFor } from "../checkout/deep.ts";
import { below, isWithin } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { compareWithIndex } from "../checkout/status/file.ts";
import { authorsIn } from "../holds/attribution.ts";
import type { Scope } from "../holds/calls.ts";
import { ABSENT } from "../holds/histories.ts";
import { type Actor, distinctActors } from "../holds/sessions.ts";
import type { OwnedChange } from "../policy/guard.ts";
import type { Layer } from "../shell/effects.ts";
import type { Forecast } from "./forecast.ts";
import { scanFor, type Span } from "./spans.ts";
import type { Step } from "./steps.ts";

/** A change, and the layers that it will be in after the steps so far. */
export interface Tracked {
  readonly change: Change;
  layers: readonly Layer[];
  /** The authors of a change that an earlier step brings, and that is not on disk yet. */
  readonly carried?: readonly Actor[];
  /** Set once it is staged or unstaged: from then on, one layer holds the work of all. */
  isMerged?: boolean;
}

/** The changes that one step reaches, and the layers in which it does. */
export interface Reached {
  readonly checkout: Checkout;
  readonly layers: readonly Layer[];
  readonly changes: readonly Tracked[];
}

export interface Authored extends Omit<OwnedChange, "owners"> {
  readonly authors: readonly Actor[];
}

type Unstaging = Extract<Step, { type: "unstage" }>;

/** Further new files get a glance only: a hook that outlasts its client's patience guards and saves nothing. */
const MOST_LOOKED_AT = 5_000;

export class Transit {
  readonly #scans = new Map<string, Tracked[]>();
  readonly #arrived = new Set<Scope>();
  /** The steps that have unstaged work since the last look at their checkout. */
  readonly #unstaging = new Set<Unstaging>();
  /** Where work may be that arrives at a new path. Git stages some of what it moves or takes out of the stash. */
  readonly #arrivalLayers = new Set<Layer>(["untracked"]);

  /** `spans` has every step of the call. */
  constructor(readonly forecast: Forecast, readonly spans: ReadonlyMap<Step, Span | undefined>) {}

  /** Takes the next step, and gives what it reaches if it has a span. */
  async advance(step: Step): Promise<Reached | undefined> {
    const [{ checkout }, span] = [step, this.spans.get(step)];
    const changes = span && await this.#changesIn(checkout);
    if (step.type === "unstage") this.#unstaging.add(step);
    if (step.type === "change" || step.type === "unstash") this.#arrivalLayers.add("staged");
    if (step.type === "change") this.#arrivalLayers.add("unstaged");
    if (!span) return undefined;
    const isReached = ({ change, layers }: Tracked) =>
      layers.some((layer) => span.layers.includes(layer)) && span.covers(change);
    return { checkout, layers: span.layers, changes: changes!.filter(isReached) };
  }

  /** Whose work a step reaches in each path. Ignored files are nobody's work. */
  async authorsOf({ checkout, layers: reached, changes }: Reached): Promise<Map<string, Authored>> {
    const ledger = this.forecast.scene.ledgerOf(checkout);
    const authored = new Map<string, Authored>();
    for (const [position, { change, carried, isMerged }] of changes.entries()) {
      const layers = change.layers.filter((layer) => layer !== "ignored" && (isMerged || reached.includes(layer)));
      if (!layers.length || change.nested) continue;
      const { path } = change;
      // What puts tracked files back also writes over one that `git rm --cached` has left untracked.
      const lost: Layer[] = reached.includes("unstaged") ? [...layers, "unstaged"] : layers;
      const found = carried ?? (position >= MOST_LOOKED_AT && ledger.glanceAt(change) ||
        await authorsIn(ledger, await ledger.lookAt(change), lost));
      const authors = distinctActors([...authored.get(path)?.authors ?? [], ...found]);
      authored.set(path, { path, layers, unindexed: !change.indexed, conflicted: change.conflicted, authors });
    }
    return authored;
  }

  async #changesIn(checkout: Checkout): Promise<Tracked[]> {
    const { root } = checkout;
    const changes = this.#scans.get(root) ?? await this.#scan(checkout);
    this.#scans.set(root, changes);
    for (const scope of this.forecast.carried) {
      if (!scope.carried || this.#arrived.has(scope) || !isWithin(scope.path, root)) continue;
      this.#arrived.add(scope);
      const path = below(scope.path, root);
      const { indexed } = await compareWithIndex(checkout, path, undefined);
      const layers: Layer[] = indexed ? ["unstaged"] : [...this.#arrivalLayers];
      changes.push({ change: { path, layers, deleted: false }, layers, carried: scope.carried });
    }
    for (const step of this.#unstaging) {
      if (step.checkout.root === root && this.#unstaging.delete(step)) await this.#unstage(step, changes);
    }
    return changes;
  }

  async #scan(checkout: Checkout): Promise<Tracked[]> {
    const spans = [...this.spans].flatMap(([step, span]) => span && step.checkout.root === checkout.root ? span : []);
    const byGit = this.spans.keys().some(({ type }) => type !== "tree" && type !== "file");
    return (await scanFor(checkout, spans, byGit)).map((change) => ({ change, layers: change.layers }));
  }

  async #unstage({ checkout, paths, untracks, partly }: Unstaging, changes: Tracked[]): Promise<void> {
    const [matches, { baseline }] = [matcherFor(paths), this.forecast.scene.ledgerOf(checkout)];
    for (const tracked of changes) {
      const { layers, change: { path } } = tracked;
      if (!(layers.includes("staged") || (untracks && layers.includes("unstaged"))) || !matches(path)) continue;
      const isCommitted = await baseline.blobOf(path) !== ABSENT;
      const left: Layer[] = !isCommitted ? ["untracked"] : untracks ? ["staged", "untracked"] : ["unstaged"];
      tracked.layers = partly ? [...layers, ...left] : left;
      tracked.isMerged = true;
    }
  }
}

/** Takes the changes out of the layers that a step has reached. */
export function takeOut({ layers, changes }: Reached): void {
  for (const tracked of changes) tracked.layers = tracked.layers.filter((layer) => !layers.includes(layer));
}

export function stage({ changes }: Reached): void {
  for (const tracked of changes) Object.assign(tracked, { layers: ["staged"], isMerged: true });
}
