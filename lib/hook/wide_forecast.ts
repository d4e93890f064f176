/** The part of a forecast that needs a scan. Each checkout is scanned once, and each step leaves its mark for the next. @module */

import {
  type Change,
  literalPrefixes,
  matcherFor,
  matchesPatterns,
  scanChanges,
  selfAndParents,
} from "../checkout/deep.ts";
import { below, childOf } from "../checkout/paths.ts";
import { type Checkout, checkoutAt } from "../checkout/repository.ts";
import { isRival } from "../holds/owners.ts";
import { type Actor, distinctActors } from "../holds/sessions.ts";
import { othersAt, standsAside } from "../holds/visits.ts";
import type { OwnedChange, Stake } from "../policy/guard.ts";
import { judgeSwitch } from "../policy/shared_state.ts";
import type { Layer } from "../shell/effects.ts";
import type { Forecast } from "./forecast.ts";
import type { Scene } from "./scene.ts";
import { StashForecast } from "./stash_forecast.ts";
import type { Step } from "./steps.ts";
import { type Tracked, Transit } from "./transit.ts";

/** What a step reaches. */
interface Span {
  readonly within: readonly string[];
  readonly layers: readonly Layer[];
}

interface Authored extends Omit<OwnedChange, "owners"> {
  readonly authors: Actor[];
}

const WORK: readonly Layer[] = ["staged", "unstaged", "untracked"];

export class WideForecast {
  readonly #scene: Scene;
  readonly #scans = new Map<string, Promise<Tracked[]>>();
  readonly #stash: StashForecast;
  readonly #transit: Transit;
  /** The checkouts in which an earlier step makes changes that no scan can show yet. */
  readonly #written = new Set<string>();
  /** What an earlier step has staged, and so has answered for. */
  readonly #gathered = new Set<Change>();

  constructor(readonly forecast: Forecast, readonly steps: readonly Step[]) {
    this.#scene = forecast.scene;
    this.#stash = new StashForecast(forecast);
    this.#transit = new Transit(forecast);
  }

  async play(step: Step): Promise<void> {
    const { checkout } = step;
    const isLast = step === this.steps.at(-1);
    if (step.type === "unstash") await this.#stash.take(checkout, step, isLast);
    if (["file", "tree", "change", "unstash"].includes(step.type)) this.#written.add(checkout.root);
    const span = this.#spanOf(step);
    const reached = span && await this.#reachedBy(step, span);
    this.#transit.note(step);
    if (!reached) return;

    switch (step.type) {
      case "switch":
        return this.#switch(checkout, reached);
      case "stage":
      case "commit": {
        // To name a file is to choose it.
        const named = new Set(step.paths.include);
        const unchosen = reached.filter(({ change }) => !named.has(change.path) && !this.#gathered.has(change));
        await this.#judge(step.type, checkout, unchosen, span);
        for (const { change } of reached) this.#gathered.add(change);
        for (const tracked of reached) tracked.layers = step.type === "stage" ? ["staged"] : without(tracked, span);
        return;
      }
      case "shelve": {
        const files = await this.#judge("shelve", checkout, reached, span);
        // What cannot be put back cleanly stays in the stash.
        if (step.briefly) return this.#stash.put(checkout, files, false);
        this.#clear(checkout, reached, span, files);
        return this.#stash.put(checkout, files, reached.length > 0 || this.#written.has(checkout.root));
      }
      case "unstage":
        return this.#transit.keepStaged(checkout, reached);
      case "overlay":
        return this.#lose("discard", checkout, await this.#transit.overlaidBy(step.revision, checkout, reached), span);
      case "discard":
        return this.#lose("discard", checkout, reached, span);
      case "tree":
        if (step.action !== "move") return this.#lose(step.action, checkout, reached, span);
        for (const [path, authors] of Object.entries(await this.#judge("overwrite", checkout, reached, span))) {
          this.forecast.carry(childOf(step.to!, step.within[0] ? below(path, step.within[0]) : path), authors);
          this.forecast.endangered.push({ checkout, path, inTransit: true });
        }
    }
  }

  /** Absent if the step needs no scan. Staging, committing and switching need none where the caller is alone. */
  #spanOf(step: Step): Span | undefined {
    if (step.type === "tree") {
      return { within: step.within, layers: step.action === "remove" ? [...WORK, "ignored"] : WORK };
    }
    if (step.type === "switch") {
      return this.#othersAt(step.checkout).length ? { within: [""], layers: WORK } : undefined;
    }
    if (step.type === "unstage") return { within: literalPrefixes(step.paths), layers: ["staged"] };
    if (!("layers" in step)) return undefined;
    const matters = (step.type !== "stage" && step.type !== "commit") || this.#scene.actor.agent ||
      this.steps.some(({ type }) => type === "discard" || type === "tree") || this.#othersAt(step.checkout).length;
    return matters ? { within: literalPrefixes(step.paths), layers: step.layers } : undefined;
  }

  async #reachedBy(step: Step, { within, layers }: Span): Promise<Tracked[]> {
    const prefixes = new Set(within);
    const matches = "paths" in step
      ? matcherFor(step.paths)
      : (path: string) => selfAndParents(path).some((part) => prefixes.has(part));
    const { spare, topOnly, nested } = step.type === "discard" ? step : {} as Record<string, undefined>;
    const spared = spare?.length ? matchesPatterns(spare) : undefined;
    const isGit = step.type !== "tree";
    const scan = this.#scans.getOrInsertComputed(step.checkout.root, () => this.#scan(step.checkout, step));
    return (await this.#transit.applyTo(step.checkout, await scan)).filter(({ change, layers: present }) =>
      present.some((layer) => layers.includes(layer)) && matches(change.path) && !spared?.(change.path) &&
      !(topOnly && change.inUntrackedDirectory) && !(isGit ? change.nested && !nested : change.deleted)
    );
  }

  async #scan(checkout: Checkout, first: Step): Promise<Tracked[]> {
    const spans = [...new Set([first, ...this.steps])].filter((step) => step.checkout.root === checkout.root)
      .flatMap((step) => this.#spanOf(step) ?? []);
    const wants = (layer: Layer) => spans.some(({ layers }) => layers.includes(layer));
    const changes = await scanChanges(checkout, {
      within: spans.flatMap(({ within }) => within),
      unstaged: wants("unstaged") || wants("staged"),
      untracked: wants("untracked") || wants("ignored"),
      ignored: wants("ignored"),
      assumedUnchanged: true,
      // Only Git's own commands can lose what `git reset --soft` has staged.
      quick: !wants("staged") || this.steps.every(({ type }) => type === "tree" || type === "file"),
    });
    return changes.map((change) => ({ change, layers: change.layers }));
  }

  async #lose(action: "discard" | "remove" | "sweep", checkout: Checkout, all: Tracked[], span: Span): Promise<void> {
    const { nested = [], files = [] } = Object.groupBy(all, ({ change }) => change.nested ? "nested" : "files");
    const authors = await this.#judge(action, checkout, files, span);
    if (action !== "sweep") this.#clear(checkout, files, span, authors);
    for (const { change: { path, layers, deleted, staged } } of files) {
      if (!deleted) this.forecast.endangered.push({ checkout, path, ignored: layers.includes("ignored") });
      if (staged && layers.length > 1 && action !== "sweep" && span.layers.includes("staged")) {
        this.forecast.endangered.push({ checkout, path, stored: { source: "index", ...staged } });
      }
    }
    for (const { change } of action === "sweep" ? [] : nested) {
      const inner = checkoutAt(childOf(checkout.root, change.path));
      if (inner) await this.play({ checkout: inner, type: "tree", action: "remove", within: [""] });
    }
  }

  /** What the call writes to a file after clearing it is the caller's alone, though no hook sees the file in between. */
  #clear({ root }: Checkout, reached: Tracked[], span: Span, authors: Record<string, Actor[]>): void {
    const { session, agent } = this.#scene.actor;
    for (const tracked of reached) {
      const { path } = tracked.change;
      tracked.layers = without(tracked, span);
      const isShared = Object.hasOwn(authors, path) &&
        authors[path].some((author) => author.session !== session || author.agent !== agent);
      if (isShared && !tracked.layers.length) {
        this.forecast.carried.push({ path: childOf(root, path), reach: "cleared" });
      }
    }
  }

  /** Returns the authors of each path. Ignored files are nobody's work. */
  async #judge(
    action: Stake["action"],
    checkout: Checkout,
    reached: Tracked[],
    span: Span,
  ): Promise<Record<string, Actor[]>> {
    const authored = await this.#authorsOf(checkout, reached, span);
    const owners = this.#scene.ownersAt(checkout.root);
    const changes = authored.map(({ authors, ...change }) => ({ ...change, owners: owners.of(authors) }));
    this.forecast.findings.push(...this.forecast.judge({ action, root: checkout.root, changes }));
    return Object.fromEntries(authored.map(({ path, authors }) => [path, authors]));
  }

  async #authorsOf(
    checkout: Checkout,
    reached: Tracked[],
    span: Span,
  ): Promise<Authored[]> {
    const ledger = this.#scene.ledgerOf(checkout);
    const authored = new Map<string, Authored>();
    for (const { change, layers: present, carried, isMerged } of reached) {
      const holdsAll = isMerged || (present !== change.layers && present.includes("staged"));
      const layers = change.layers.filter((layer) => layer !== "ignored" && (holdsAll || span.layers.includes(layer)));
      if (!layers.length || change.nested) continue;
      const { path } = change;
      const authors = carried ?? await ledger.authorsIn(await ledger.lookAt(change), layers);
      authored.set(path, {
        path,
        layers,
        unindexed: !change.indexed,
        authors: distinctActors([...authored.get(path)?.authors ?? [], ...authors]),
      });
    }
    return [...authored.values()];
  }

  async #switch(checkout: Checkout, reached: Tracked[]): Promise<void> {
    const { root } = checkout;
    const scene = this.#scene;
    const authors = (await this.#authorsOf(checkout, reached, { within: [""], layers: WORK })).flatMap(({ authors }) =>
      authors
    );
    const editors = new Set(scene.ownersAt(root).of(authors).filter(isRival).map(({ session }) => session));
    // Under the caller's own lock, others can only be reading.
    const { exclusive } = scene.holdsAt(root);
    const bystanders = this.#othersAt(checkout)
      .filter(({ id, midTurn, place }) =>
        editors.has(id) || (midTurn && place === root && !exclusive && !standsAside(scene.store, root, id))
      )
      .map(({ id }) => ({ owner: scene.ownersAt(root).of([{ session: id }])[0], hasEdits: editors.has(id) }));
    this.forecast.findings.push(...judgeSwitch(root, bystanders));
  }

  #othersAt({ root }: Checkout): ReturnType<typeof othersAt> {
    const scene = this.#scene;
    return othersAt(scene.store, root, scene.session, scene.settingsAt(root).leaseTtl, Date.now());
  }
}

function without({ layers }: Tracked, span: Span): Layer[] {
  return layers.filter((layer) => !span.layers.includes(layer));
}
