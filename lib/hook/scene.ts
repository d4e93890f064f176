import { processEnvironment as env } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { Sites } from "../checkout/site.ts";
import { Ledger } from "../holds/edits.ts";
import { type Holds, readHolds } from "../holds/holder.ts";
import { Owners } from "../holds/owners.ts";
import type { Actor } from "../holds/sessions.ts";
import type { Store } from "../holds/store.ts";
import type { Surroundings } from "../policy/access.ts";
import { loadSettings, type Settings } from "../settings.ts";

export interface Standpoint {
  readonly actor: Actor;
  readonly cwd: string;
  readonly project: string;
  readonly now: number;
  /** Whether the store is being kept up. If not, nobody's changes can be told from the person's. */
  readonly remembers: boolean;
}

/** The world as one call finds it. Holds are read afresh each time; all else is read once. */
export class Scene implements Surroundings, Disposable {
  readonly actor: Actor;
  readonly session: string;
  readonly now: number;
  readonly sites: Sites;
  /** The root that the session works from. */
  readonly place?: string;
  readonly checkout?: Checkout;
  readonly #remembers: boolean;
  readonly #settings = new Map<string | undefined, Settings>();
  readonly #ledgers = new Map<string, Ledger>();
  readonly #owners = new Map<string, Owners>();

  constructor(readonly store: Store, { actor, cwd, project, now, remembers }: Standpoint) {
    this.actor = actor;
    this.session = actor.session;
    this.now = now;
    this.#remembers = remembers;
    this.sites = new Sites(project);
    const site = this.sites.of(cwd);
    this.checkout = site?.checkout;
    this.place = site?.root ?? this.sites.looseProjectOf(cwd);
  }

  settingsAt(root: string | undefined): Settings {
    return this.#settings.getOrInsertComputed(root, loadSettings);
  }

  get problems(): string[] {
    return [...new Set(this.#settings.values().flatMap(({ problems }) => problems))];
  }

  holdsAt(root: string): Holds {
    const { leases, leaseTtl } = this.settingsAt(root);
    const viewer = { session: this.session, lockId: env("PROJECT_LOCK_ID") };
    const holds = readHolds(this.store, root, viewer, leaseTtl, Date.now());
    return leases ? holds : { lock: holds.lock, exclusive: holds.exclusive };
  }

  /** Whether the owners of changes matter in a checkout. */
  tracks({ root }: Checkout): boolean {
    const { enforce, guard, claim } = this.settingsAt(root);
    return this.#remembers && enforce !== "off" && (guard === "on" || claim === "files");
  }

  ledgerOf(checkout: Checkout): Ledger {
    return this.#ledgers.getOrInsertComputed(checkout.root, () => new Ledger(this.store, checkout));
  }

  ownersAt(root: string): Owners {
    const make = () => new Owners(this.store, this.actor, this.settingsAt(root).leaseTtl, Date.now());
    return this.#owners.getOrInsertComputed(root, make);
  }

  saveLedgers(): void {
    for (const ledger of this.#ledgers.values()) ledger.histories.save();
  }

  [Symbol.dispose](): void {
    for (const ledger of this.#ledgers.values()) ledger[Symbol.dispose]();
  }
}
