/** Plays a call's steps against the uncommitted changes, to see whose work they would touch. Changes nothing. @module */

import { childOf } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { authorsIn, isStaged } from "../holds/attribution.ts";
import { writersOf } from "../holds/authorship.ts";
import type { Scope } from "../holds/calls.ts";
import type { Displaced } from "../holds/displaced.ts";
import type { SeenFile } from "../holds/edits.ts";
import { since } from "../holds/histories.ts";
import { isRival, type Owner } from "../holds/owners.ts";
import { LARGEST_IGNORED_FILE } from "../holds/rescue.ts";
import { type Actor, distinctActors, runningSubagents } from "../holds/sessions.ts";
import type { Stashed, StashOrigin } from "../holds/stashes.ts";
import { judgeStake, type Stake } from "../policy/guard.ts";
import type { Finding } from "../policy/verdict.ts";
import type { Layer } from "../shell/effects.ts";
import type { Scene } from "./scene.ts";
import type { FileStep, Step } from "./steps.ts";

/** Content that a call would overwrite or discard. */
export interface Endangered {
  readonly checkout: Checkout;
  readonly path: string;
  /** Set for content that is a Git object and not the file itself. */
  readonly stored?: { readonly source: "index" | "stash"; readonly oid: string; readonly mode: number };
  readonly ignored?: boolean;
  /** All whose work may be in it, if they are known. */
  readonly authors?: readonly Actor[];
  /** It only moves, to where a later step might destroy it. Failing to save it is not worth a word. */
  readonly inTransit?: boolean;
  /** Its id, as long as the file has this stamp. */
  readonly known?: { readonly stamp?: string; readonly content: string };
}

export class Forecast {
  readonly findings: Finding[] = [];
  readonly endangered: Endangered[] = [];
  /** Where work lands that is not the caller's, and where it is cleared away. */
  readonly carried: Scope[] = [];
  readonly displaced: Displaced[] = [];
  readonly stashings: { origin: StashOrigin; files: Stashed }[] = [];
  /** The steps on files that Git ignores, which nobody can claim. */
  readonly ignored = new Set<FileStep>();

  private constructor(readonly scene: Scene) {}

  static async of(scene: Scene, steps: readonly Step[]): Promise<Forecast> {
    const forecast = new Forecast(scene);
    // Most calls touch a few files or none, and need not load the scan.
    const wide = steps.some(({ type }) => !["file", "change", "shared", "adopt"].includes(type)) &&
      new (await import("./wide_forecast.ts")).WideForecast(forecast, steps);
    for (const step of steps) {
      if (step.type === "file") await forecast.#playFile(step);
      if (wide) await wide.play(step);
    }
    return forecast;
  }

  /** The rules on one stake. A subagent may edit what a finished sibling wrote, and its main agent claims no files. */
  judge(stake: Stake): Finding[] {
    const { scene } = this;
    const settings = scene.settingsAt(stake.root);
    if (!scene.actor.agent || !["overwrite", "sweep"].includes(stake.action)) return judgeStake(stake, settings);
    const running = runningSubagents(scene.store, scene.session, scene.now);
    const counts = ({ relative, agent }: Owner) =>
      !relative || (agent ? running.includes(agent) : settings.claim !== "files");
    const changes = stake.changes.map((change) => ({ ...change, owners: change.owners.filter(counts) }));
    return judgeStake({ ...stake, changes }, settings);
  }

  /** In `files` mode, a file is claimed from the moment that a write to it is let through. */
  writersOf({ checkout: { root }, path }: Step & FileStep): Owner[] {
    const { scene } = this;
    if (scene.settingsAt(root).claim !== "files") return [];
    return scene.ownersAt(root).of(writersOf(scene.store, childOf(root, path), scene.now));
  }

  carry(to: string, authors: readonly Actor[]): void {
    if (authors.length) this.carried.push({ path: to, reach: "arrival", carried: authors });
  }

  /** The file must have been looked at. */
  displace(checkout: Checkout, path: string, authors: readonly Actor[]): void {
    const { scene } = this;
    if (authors.every(({ session }) => session === scene.session)) return;
    const { content, head = null } = scene.ledgerOf(checkout).histories.of(path).at(-1) ?? {};
    if (content) this.displaced.push({ path: childOf(checkout.root, path), content, head, authors });
  }

  async #playFile(step: Step & FileStep): Promise<void> {
    const { checkout, action, path, to } = step;
    const ledger = this.scene.ledgerOf(checkout);
    const file = await ledger.look(path);
    if (action === "touch") return;
    if (to) {
      const arrived = this.carried.filter((scope) => scope.path === childOf(checkout.root, path));
      const earlier = arrived.flatMap(({ carried = [] }) => carried);
      const authors = await authorsIn(ledger, file, ["staged", "unstaged"]);
      this.carry(to, [...earlier, ...authors]);
      this.displace(checkout, path, authors);
      if (authors.length || file.differsFromIndex) this.endangered.push({ checkout, path, inTransit: true });
    }

    // What only the index has besides is gone at the next `git add`.
    const endangers = action === "overwrite" && (file.differsFromIndex || await isStaged(ledger, file)) && file.info;
    const owners = await this.#rivalsIn(checkout, file);
    // To save a small file costs less than to learn whether Git ignores it.
    const matters = owners.length || this.writersOf(step).some(isRival) ||
      (endangers && endangers.size > LARGEST_IGNORED_FILE);
    const ignored = !file.indexed && !!matters && (await import("../checkout/deep.ts")).isIgnored(checkout, path);
    const { stamp, content } = file.history.at(-1) ?? {};
    if (endangers) {
      const authors = distinctActors(since(file.history, file.indexed).flatMap(({ authors }) => authors));
      const known = content && file.differsFromIndex ? { stamp, content } : undefined;
      this.endangered.push({ checkout, path, ignored, authors, known });
      this.displace(checkout, path, authors);
    }
    if (ignored) return void this.ignored.add(step);
    const layers: Layer[] = ["unstaged"];
    this.findings.push(
      ...this.judge({ action: "overwrite", root: checkout.root, changes: [{ path, layers, owners }] }),
    );
  }

  /** Asks the cheap questions first: finding what is staged means reading Git's objects. */
  async #rivalsIn(checkout: Checkout, file: SeenFile): Promise<Owner[]> {
    const [ledger, owners] = [this.scene.ledgerOf(checkout), this.scene.ownersAt(checkout.root)];
    const rivals = owners.of(file.history.flatMap(({ authors }) => authors)).filter(isRival);
    if (!rivals.length) return [];
    const unstaged = owners.of(await authorsIn(ledger, file, ["unstaged"]));
    // A relative's edit on top must not hide what another session has staged.
    const isStranger = (owner: Owner) => isRival(owner) && owner.session !== this.scene.session;
    if (unstaged.some(rivals.some(isStranger) ? isStranger : isRival)) return unstaged;
    const all = owners.of(await authorsIn(ledger, file, ["staged", "unstaged"]));
    if (!all.length) ledger.forget(file);
    return all.some(isRival) ? all : [];
  }
}
