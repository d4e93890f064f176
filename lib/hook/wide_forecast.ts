/** The part of a forecast that needs a scan: what each step does to the changes that it reaches. @module */

import { Commits, isHead, isMerging, selfAndParents } from "../checkout/deep.ts";
import { below, childOf } from "../checkout/paths.ts";
import { checkoutAt } from "../checkout/repository.ts";
import type { Actor } from "../holds/sessions.ts";
import type { Stake } from "../policy/guard.ts";
import type { Forecast } from "./forecast.ts";
import { stepsBeforeRemoval } from "./removals.ts";
import { type Span, spanOf } from "./spans.ts";
import { StashForecast } from "./stash_forecast.ts";
import type { Step, TreeStep } from "./steps.ts";
import { companyAt, forecastSwitch } from "./switch_forecast.ts";
import { type Authored, type Reached, stage, takeOut, type Tracked, Transit } from "./transit.ts";

/** By path. */
type Authors = ReadonlyMap<string, readonly Actor[]>;

export class WideForecast {
  readonly #spans = new Map<Step, Span | undefined>();
  readonly #stash: StashForecast;
  readonly #transit: Transit;
  /** The steps up to the one that is being played. */
  readonly #played: Step[] = [];
  /** What an earlier step has staged, and so has answered for. */
  readonly #gathered = new Set<Tracked>();
  /** The files that an earlier step has put in HEAD, by their full paths. */
  readonly #committed = new Set<string>();

  constructor(readonly forecast: Forecast, readonly steps: readonly Step[]) {
    for (const step of steps) this.#spans.set(step, this.#matters(step) ? spanOf(step) : undefined);
    this.#stash = new StashForecast(forecast);
    this.#transit = new Transit(forecast, this.#spans);
  }

  async play(step: Step): Promise<void> {
    const { checkout } = step;
    if (step.type === "unstash") await this.#stash.take(checkout, step, step === this.steps.at(-1));
    if (step.type === "unshelve") await this.#stash.unshelve(checkout, !!step.drops, step === this.steps.at(-1));
    this.#played.push(step);
    const reached = await this.#transit.advance(step);
    if (!reached) return;
    if (step.type === "commit" || step.type === "shelve") this.#keepInCaseOfFailure(step, reached);

    switch (step.type) {
      case "switch":
        return this.#switch(reached);
      case "stage":
      case "commit":
        return this.#gather(step.type, reached, step.paths.include);
      case "shelve":
        return this.#shelve(reached, !!step.briefly);
      case "unstage":
        return this.#keepStaged(reached, true);
      case "overlay":
        return this.#overlay(reached, step.revision);
      case "discard":
        return this.#discard(reached, step.onlyIn);
      case "tree":
        if (step.action === "move") return this.#move(reached, step);
        if (step.action === "sweep") return this.#sweep(reached, step);
        return step.ignored ? this.#keepUnjudged(reached) : this.#lose("remove", reached);
    }
  }

  /** Staging, committing and switching need no scan where the caller is alone, unless a loss may follow. */
  #matters({ type, checkout }: Step): boolean {
    const { scene } = this.forecast;
    if (type !== "stage" && type !== "commit" && type !== "switch") return true;
    const needsScan = type !== "switch" && (this.steps.some(mayLose) || !!scene.actor.agent);
    return needsScan || companyAt(scene, checkout.root).length > 0;
  }

  /** A hook can reject a commit, and a conflict stops a stash. A later step would then find the work still there. */
  #keepInCaseOfFailure(step: Step, reached: Reached): void {
    if (this.steps.slice(this.steps.indexOf(step)).some(mayLose)) this.#keepUnjudged(reached);
  }

  #keepUnjudged(reached: Reached): void {
    this.#keepFiles(reached, undefined);
    this.#keepStaged(reached, true);
  }

  async #switch(reached: Reached): Promise<void> {
    const { scene, findings } = this.forecast;
    const authors = [...(await this.#transit.authorsOf(reached)).values()].flatMap(({ authors }) => authors);
    findings.push(...forecastSwitch(scene, reached.checkout.root, authors));
  }

  /** To name a file is to choose it. */
  async #gather(action: "stage" | "commit", reached: Reached, named: readonly string[]): Promise<void> {
    const gathered = reached.changes.filter((found) => this.#gathered.has(found)).map(({ change }) => change.path);
    await this.#judge(action, reached, new Set([...named, ...gathered]));
    for (const tracked of reached.changes) this.#gathered.add(tracked);
    if (action === "stage") return stage(reached);
    for (const { change } of reached.changes) this.#committed.add(childOf(reached.checkout.root, change.path));
    takeOut(reached);
  }

  /** What is shelved `briefly` stays in the stash only if it cannot be put back cleanly. */
  async #shelve(reached: Reached, briefly: boolean): Promise<void> {
    const { checkout, changes } = reached;
    const authors = await this.#judge("shelve", reached);
    if (!briefly) this.#clear(reached, authors);
    else for (const [path, makers] of authors) this.forecast.carry(childOf(checkout.root, path), makers);
    // An earlier step can make changes that no scan shows yet.
    const mayHaveWork = this.#follows(reached, "file", "tree", "change", "unstash");
    const entry = changes.length ? "sure" : mayHaveWork ? "likely" : "none";
    await this.#stash.put(checkout, Object.fromEntries(authors), briefly ? "none" : entry);
  }

  async #move(reached: Reached, { within: [from], to }: TreeStep): Promise<void> {
    for (const [path, authors] of await this.#judge("overwrite", reached)) {
      this.forecast.carry(childOf(to!, from ? below(path, from) : path), authors);
      this.forecast.endangered.push({ checkout: reached.checkout, path, inTransit: true });
      this.forecast.displace(reached.checkout, path, authors);
    }
  }

  /** The call's own scopes do not reach into a checkout further down. */
  async #sweep(reached: Reached, { within }: TreeStep): Promise<void> {
    if (within.includes("")) this.forecast.carried.push({ path: reached.checkout.root, reach: "tree" });
    this.#keepFiles(reached, await this.#judge("sweep", reached));
  }

  async #discard(reached: Reached, onlyIn: string | undefined): Promise<void> {
    const narrowed = onlyIn && !this.#mayHaveMoved(onlyIn, reached) && this.#alsoIn(onlyIn, reached);
    await this.#lose("discard", narrowed || reached);
  }

  /** Files that the revision may turn out to have are not judged, but they are saved. */
  async #overlay(reached: Reached, revision: string): Promise<void> {
    const overlaid = this.#alsoIn(revision, reached);
    if (!overlaid || this.#mayHaveMoved(revision, reached)) this.#keepFiles(reached, undefined);
    if (overlaid) await this.#lose("discard", overlaid);
  }

  /** Those of the files in whose place a revision will have something. Absent if it cannot be read. */
  #alsoIn(revision: string, reached: Reached): Reached | undefined {
    if (!reached.changes.length) return reached;
    using commits = new Commits(reached.checkout);
    const commit = commits.resolve(revision);
    const isAdded = (path: string) => isHead(revision) && this.#committed.has(childOf(reached.checkout.root, path));
    if (commit) return only(reached, ({ change: { path } }) => isAdded(path) || commits.collides(commit, path));
  }

  /** A `git fetch` is no step, and can come before any. */
  #mayHaveMoved(revision: string, reached: Reached): boolean {
    return /\/|FETCH_HEAD/.test(revision) || this.#follows(reached, "change", "switch", "shared") ||
      (!isHead(revision) && this.#follows(reached, "commit"));
  }

  #follows({ checkout: { root } }: Reached, ...types: Step["type"][]): boolean {
    return this.#played.some(({ type, checkout }) => checkout.root === root && types.includes(type));
  }

  async #lose(action: "discard" | "remove", reached: Reached): Promise<void> {
    const files = only(reached, ({ change }) => !change.nested);
    const authors = await this.#judge(action, files);
    this.#clear(files, authors);
    this.#keepFiles(files, authors);
    if (reached.layers.includes("staged")) this.#keepStaged(files);
    for (const { change: { path, nested, layers } } of reached.changes) {
      const checkout = nested && checkoutAt(childOf(reached.checkout.root, path));
      if (!checkout) continue;
      const removal: Step = {
        checkout,
        type: "tree",
        action: "remove",
        within: [""],
        ignored: layers[0] === "ignored",
      };
      for (const step of [...stepsBeforeRemoval(checkout.root, [checkout]), removal]) {
        this.#spans.set(step, spanOf(step));
        await this.play(step);
      }
    }
  }

  /** Without `authors`, the files were not judged, as the step may not touch them. */
  #keepFiles({ checkout, changes }: Reached, authors: Authors | undefined): void {
    for (const { change: { path, layers, deleted } } of changes) {
      const file = {
        checkout,
        path,
        ignored: layers.includes("ignored"),
        authors: authors?.get(path),
        inTransit: !authors,
      };
      if (!deleted) this.forecast.endangered.push(file);
    }
  }

  /** Saves the versions that only the index has. */
  #keepStaged({ checkout, changes }: Reached, inTransit = false): void {
    for (const { change: { path, layers, staged } } of changes) {
      const stored = staged && layers.length > 1 && { source: "index", ...staged } as const;
      if (stored) this.forecast.endangered.push({ checkout, path, stored, inTransit });
    }
  }

  /** What the call writes to a file after clearing it is the caller's alone, though no hook sees the file in between. */
  #clear(reached: Reached, authors: Authors): void {
    const { scene, carried } = this.forecast;
    const [{ session, agent }, { histories }] = [scene.actor, scene.ledgerOf(reached.checkout)];
    takeOut(reached);
    for (const { change: { path }, layers } of reached.changes) {
      const isShared = authors.get(path)?.some((author) => author.session !== session || author.agent !== agent);
      if (isShared && !layers.length && histories.has(path)) {
        carried.push({ path: childOf(reached.checkout.root, path), reach: "cleared" });
      }
    }
  }

  async #judge(action: Stake["action"], reached: Reached, chosen = new Set<string>()): Promise<Authors> {
    const [{ root }, { scene, findings }] = [reached.checkout, this.forecast];
    const owners = scene.ownersAt(root);
    const adopted = new Set(
      this.#played.flatMap((step) => step.type === "adopt" && step.checkout.root === root ? step.within : []),
    );
    const isAdopted = ({ path, authors }: Authored) =>
      adopted.size && selfAndParents(path).some((part) => adopted.has(part)) &&
      owners.of(authors).every(({ kind }) => kind !== "active");
    const authored = Array.from(
      (await this.#transit.authorsOf(reached)).values(),
      (change) => isAdopted(change) ? { ...change, authors: [scene.actor] } : change,
    );
    const changes = authored.map(({ authors, ...change }) => (
      { ...change, owners: owners.of(authors), chosen: chosen.has(change.path) }
    ));
    findings.push(...this.forecast.judge({ action, root, changes, isMerging: () => isMerging(reached.checkout) }));
    return new Map(authored.map(({ path, authors }) => [path, authors]));
  }
}

function mayLose(step: Step): boolean {
  if (step.type === "unstash") return step.action === "drop" || step.action === "clear";
  return step.type === "discard" || step.type === "tree";
}

function only(reached: Reached, isKept: (tracked: Tracked) => unknown): Reached {
  return { ...reached, changes: reached.changes.filter(isKept) };
}
