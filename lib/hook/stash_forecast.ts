/** Follows the stash through a call, so that `git stash; …; git stash pop` is seen to pop its own entry. @module */

import { Commits, DETACHED, readAutostash, readStash } from "../checkout/deep.ts";
import { childOf } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { PERSON } from "../holds/sessions.ts";
import { type OwnedStash, type Stashed, withOwners } from "../holds/stashes.ts";
import { judgeUnstashing } from "../policy/shared_state.ts";
import type { GitOperation } from "../shell/effects.ts";
import type { Forecast } from "./forecast.ts";

type Unstash = Extract<GitOperation, { type: "unstash" }>;

export class StashForecast {
  /** By repository, newest first: the entries that are `real` now, and the `stack` after the steps so far. */
  readonly #stashes = new Map<string, { real: readonly OwnedStash[]; stack: OwnedStash[] }>();
  readonly #applied = new Set<OwnedStash>();
  /** The entries that the call makes only if its earlier steps change something. */
  readonly #doubtful = new Set<OwnedStash>();

  constructor(readonly forecast: Forecast) {}

  /** With nothing to stash, Git makes no entry, and a later `pop` takes someone else's. */
  async put(checkout: Checkout, files: Stashed, entry: "sure" | "likely" | "none"): Promise<void> {
    const { scene, stashings } = this.forecast;
    const { real, stack } = this.#stashOf(checkout);
    const { branch = DETACHED } = await scene.ledgerOf(checkout).baseline.head();
    const earlier = real.map(({ commit }) => commit!);
    stashings.push({ origin: { commonDir: checkout.commonDir, branch, earlier }, files });
    if (entry !== "none") stack.unshift({ maker: scene.actor, files });
    if (entry === "likely") this.#doubtful.add(stack[0]);
  }

  async take(checkout: Checkout, { action, entry }: Unstash, isLastStep: boolean): Promise<void> {
    const { stack } = this.#stashOf(checkout);
    const isNamed = ({ commit }: OwnedStash, position: number) =>
      typeof entry === "string" ? commit?.startsWith(entry) : entry === undefined || entry === position;
    const reached = stack.filter((stash, position) => action === "clear" || isNamed(stash, position));
    if (action === "apply") reached.forEach((stash) => this.#applied.add(stash));
    else await this.#judge(checkout, action, reached);
    if (action === "apply" || action === "pop") await this.#unpack(checkout, reached);
    if (action === "drop" || action === "clear") this.#endanger(checkout, reached, false);
    else if (action === "pop" && !isLastStep) this.#endanger(checkout, reached, true);
    if (action === "drop" && this.#doubtful.has(reached[0])) {
      this.#endanger(checkout, stack.filter(({ commit }) => commit).slice(0, 1), true);
    }
    if (action === "clear") stack.length = 0;
    else if (action !== "apply" && reached.length === 1) stack.splice(stack.indexOf(reached[0]), 1);
  }

  async unshelve(checkout: Checkout, drops: boolean, isLastStep: boolean): Promise<void> {
    const shelved = withOwners(this.forecast.scene.store, checkout, readAutostash(checkout));
    if (!shelved.length) return;
    await (drops ? this.#judge(checkout, "drop", shelved) : this.#unpack(checkout, shelved));
    if (drops || !isLastStep) this.#endanger(checkout, shelved, !drops);
  }

  async #judge(checkout: Checkout, action: "pop" | "drop" | "clear", reached: OwnedStash[]): Promise<void> {
    const { root } = checkout;
    const { scene, findings } = this.forecast;
    const owners = scene.ownersAt(root);
    const makerOf = ({ maker }: OwnedStash) => maker === PERSON ? undefined : owners.of([maker])[0];
    const { real } = this.#stashOf(checkout);
    const entries = await Array.fromAsync(reached, async (stash) => {
      const others = Object.values(stash.files ?? { "": [stash.maker] }).flat()
        .filter(({ session }) => stash.maker === PERSON || session !== stash.maker.session);
      const position = stash.commit ? real.findIndex(({ commit }) => commit === stash.commit) : 0;
      const isSafe = action !== "pop" && others.length > 0 && await this.#isBackInTree(checkout, stash);
      return { position, maker: makerOf(stash), owners: isSafe ? [] : owners.of(others) };
    });
    const own = real.findIndex((stash) => makerOf(stash)?.kind === "mine");
    findings.push(...judgeUnstashing({ root, action, entries, own: own < 0 ? undefined : own }));
  }

  async #isBackInTree(checkout: Checkout, stash: OwnedStash): Promise<boolean> {
    if (this.#applied.has(stash) || !stash.commit) return this.#applied.has(stash);
    using commits = new Commits(checkout);
    const files = new Map(commits.stashed(stash.commit).map(({ path, oid }) => [path, oid]));
    for (const [path, oid] of files) {
      const { history } = await this.forecast.scene.ledgerOf(checkout).look(path);
      if (history.at(-1)?.content !== oid) return false;
    }
    return files.size > 0;
  }

  async #unpack(checkout: Checkout, reached: OwnedStash[]): Promise<void> {
    const { forecast } = this;
    for (const { commit, maker, files } of reached) {
      using commits = files ? undefined : new Commits(checkout);
      const authored = files ?? Object.fromEntries(commits!.stashed(commit!).map(({ path }) => [path, [maker]]));
      for (const [path, authors] of Object.entries(authored)) {
        await forecast.scene.ledgerOf(checkout).look(path);
        forecast.carry(childOf(checkout.root, path), authors);
      }
    }
  }

  #endanger(checkout: Checkout, reached: OwnedStash[], inTransit: boolean): void {
    using commits = new Commits(checkout);
    for (const { commit, files } of reached) {
      for (const { path, oid, mode } of commit ? commits.stashed(commit) : []) {
        this.forecast.endangered.push({ checkout, path, inTransit, stored: { source: "stash", oid, mode } });
      }
      for (const path of Object.keys(commit ? {} : files!)) {
        this.forecast.endangered.push({ checkout, path, inTransit });
      }
    }
  }

  #stashOf(checkout: Checkout): { real: readonly OwnedStash[]; stack: OwnedStash[] } {
    const { commonDir } = checkout;
    return this.#stashes.getOrInsertComputed(commonDir, () => {
      const real = withOwners(this.forecast.scene.store, checkout, readStash(commonDir));
      return { real, stack: [...real] };
    });
  }
}
