/** Uncommitted changes and their owners. @module */

import { below, canonicalEntry, parentOf } from "../checkout/paths.ts";
import { type Checkout, findCheckout, isSmall } from "../checkout/repository.ts";
import { scanChanges, type ScanOptions } from "../checkout/status/scan.ts";
import { ProjectLockError } from "../errors.ts";
import { lstat } from "../files.ts";
import { attribute, type Attributed } from "../holds/attribution.ts";
import { auditOverride } from "../holds/audit.ts";
import { type Caller, identifyCaller } from "../holds/caller.ts";
import { Ledger } from "../holds/edits.ts";
import { type Owner, Owners } from "../holds/owners.ts";
import { closeGoneSessions } from "../holds/reaper.ts";
import { type Actor, PERSON } from "../holds/sessions.ts";
import { openStore, type Store } from "../holds/store.ts";
import { nameOfOwner } from "../policy/phrases.ts";
import type { Layer } from "../shell/effects.ts";
import { counted, quoted } from "../text.ts";
import type { SessionOptions } from "./inspect.ts";
import { leaseTtlAt } from "./status.ts";

/** An uncommitted change to one file. */
export interface OwnedChange {
  /** The top level of its checkout. */
  readonly root: string;
  /** Relative to `root`. */
  readonly path: string;
  /** Whether it is staged, unstaged or untracked. */
  readonly layers: readonly Layer[];
  /** Whether the file is gone. */
  readonly deleted: boolean;
  /** All whose work is in it. None for a nested repository. */
  readonly owners: readonly Owner[];
}

/** Options of {@link adopt}. */
export interface AdoptOptions extends SessionOptions {
  /** A person is at the keyboard, and may take an active session's changes. It counts only outside an agent's shell. */
  readonly atTerminal?: boolean;
}

/** The uncommitted changes in a checkout, or in the part of one that `path` names, sorted by path. */
export async function changes(path: string = ".", options: SessionOptions = {}): Promise<OwnedChange[]> {
  const { checkout, part } = locate(path);
  using store = openStore();
  using ledger = new Ledger(store, checkout);
  return published(checkout, await find(ledger, identifyCaller(store, options.session), { within: [part] }));
}

/** The changes that can be found without delay: all in a small checkout, and in a large one those the hook has seen. */
export async function changesAtHand(root: string, options: SessionOptions): Promise<OwnedChange[]> {
  const checkout = findCheckout(root);
  if (!checkout) return [];
  using store = openStore();
  using ledger = new Ledger(store, checkout);
  const within = isSmall(checkout) ? [""] : ledger.histories.knownPaths();
  if (!within.length) return [];
  return published(checkout, await find(ledger, identifyCaller(store, options.session), { within, quick: true }));
}

/**
 * Makes the changes at or below `paths` the caller's, on the record, and returns them as they were. Outside an agent's
 * shell they become the person's. It refuses all if any is an active session's.
 */
export async function adopt(paths: readonly string[], options: AdoptOptions = {}): Promise<OwnedChange[]> {
  if (!paths.length) throw new ProjectLockError("usage", "Name the files or directories to adopt");
  using store = openStore();
  using ledgers = new DisposableStack();
  const caller = identifyCaller(store, options.session);
  const heir = caller.session ? { session: caller.session, agent: caller.agent } : PERSON;
  const isHeir = ({ kind }: Owner) => kind === (caller.session ? "mine" : "person");

  const takings: { ledger: Ledger; taken: Attributed[] }[] = [];
  for (const places of Map.groupBy(paths.map(locate), ({ checkout }) => checkout.root).values()) {
    const ledger = ledgers.use(new Ledger(store, places[0].checkout));
    const found = await find(ledger, caller, { within: places.map(({ part }) => part) });
    const missing = places.find(({ path, part }) =>
      !lstat(path) && !found.some((change) => change.path.startsWith(part))
    );
    if (missing) throw new ProjectLockError("usage", `Cannot adopt ${quoted(missing.path)}: it does not exist`);
    takings.push({ ledger, taken: found.filter(({ owners }) => !owners.every(isHeir)) });
  }
  const adopted = takings.flatMap(({ ledger, taken }) => published(ledger.checkout, taken));
  if (!options.atTerminal || caller.client || caller.session) refuseActive(adopted);

  store.transaction(() => {
    for (const { ledger, taken } of takings.filter(({ taken }) => taken.length)) {
      audit(store, ledger.checkout.root, taken, caller);
      for (const { file } of taken) ledger.assign(file!, heir);
      ledger.histories.save();
    }
  });
  return adopted;
}

/** Names the authors of a file that has just been written. */
export async function credit(path: string, authors: readonly Actor[]): Promise<void> {
  const { checkout, part } = locate(path);
  using store = openStore();
  if (!store.writable) return;
  using ledger = new Ledger(store, checkout);
  ledger.credit(await ledger.look(part), authors);
  store.transaction(() => ledger.histories.save());
}

function refuseActive(adopted: readonly OwnedChange[]): void {
  for (const { path, owners } of adopted) {
    const owner = owners.find(({ kind }) => kind === "active");
    if (!owner) continue;
    const rule = "Only a person at a terminal can take it while that session is active";
    throw new ProjectLockError(
      "held",
      `Nothing was adopted: ${quoted(path)} is the work of ${nameOfOwner(owner)}. ${rule}`,
    );
  }
}

function audit(store: Store, root: string, taken: readonly Attributed[], { session }: Caller): void {
  const owner = [...new Set(taken.flatMap(({ owners }) => owners.map(nameOfOwner)))].join(", ");
  const paths = taken.map(({ path }) => path);
  const reason = `${counted(paths.length, "file")}: ${paths.slice(0, 10).join(", ")}`;
  auditOverride({ action: "adopt", root, reason, owner, paths, session: session ?? null }, session, store);
}

function locate(named: string): { checkout: Checkout; path: string; part: string } {
  if (!named) throw new ProjectLockError("usage", "The path is empty");
  const path = canonicalEntry(named);
  const checkout = findCheckout(lstat(path)?.isSymlink ? parentOf(path) : path);
  if (!checkout) throw new ProjectLockError("usage", `${quoted(named)} is not in a Git checkout`);
  return { checkout, path, part: below(path, checkout.root) };
}

async function find(ledger: Ledger, caller: Caller, options: ScanOptions): Promise<Attributed[]> {
  const { store, checkout } = ledger;
  closeGoneSessions(store, checkout.root);
  const owners = new Owners(store, caller, leaseTtlAt(checkout.root), Date.now());
  return await attribute(ledger, owners, await scanChanges(checkout, options));
}

function published({ root }: Checkout, found: readonly Attributed[]): OwnedChange[] {
  return found.map(({ path, layers, deleted, owners }) => ({ root, path, layers, deleted, owners }));
}
