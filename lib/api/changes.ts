/** Uncommitted changes and their owners. @module */

import { below, canonicalEntry, parentOf } from "../checkout/paths.ts";
import { type Checkout, findCheckout, isSmall } from "../checkout/repository.ts";
import { scanChanges, type ScanOptions } from "../checkout/status/scan.ts";
import { ProjectLockError } from "../errors.ts";
import { lstat } from "../files.ts";
import { auditOverride } from "../holds/audit.ts";
import { type Caller, identifyCaller } from "../holds/caller.ts";
import { Ledger, type SeenFile } from "../holds/edits.ts";
import { type Owner, Owners } from "../holds/owners.ts";
import { closeGoneSessions } from "../holds/reaper.ts";
import { PERSON } from "../holds/sessions.ts";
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

interface Attributed {
  readonly change: OwnedChange;
  readonly file?: SeenFile;
}

/** The uncommitted changes in a checkout, or in the part of one that `path` names, sorted by path. */
export async function changes(path: string = ".", options: SessionOptions = {}): Promise<OwnedChange[]> {
  const { checkout, part } = locate(path);
  using store = openStore();
  using ledger = new Ledger(store, checkout);
  const found = await attribute(ledger, identifyCaller(store, options.session), { within: [part] });
  return found.map(({ change }) => change);
}

/** The changes that can be found without delay: all in a small checkout, and in a large one those the hook has seen. */
export async function changesAtHand(root: string, options: SessionOptions): Promise<OwnedChange[]> {
  const checkout = findCheckout(root);
  if (!checkout) return [];
  using store = openStore();
  using ledger = new Ledger(store, checkout);
  const within = isSmall(checkout) ? [""] : ledger.histories.knownPaths();
  const found = within.length
    ? await attribute(ledger, identifyCaller(store, options.session), { within, quick: true })
    : [];
  return found.map(({ change }) => change);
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
    const found = await attribute(ledger, caller, { within: places.map(({ part }) => part) });
    const missing = places.find(({ path, part }) =>
      !lstat(path) && !found.some(({ change }) => change.path.startsWith(part))
    );
    if (missing) throw new ProjectLockError("usage", `Cannot adopt ${quoted(missing.path)}: it does not exist`);
    takings.push({ ledger, taken: found.filter(({ change }) => !change.owners.every(isHeir)) });
  }
  const adopted = takings.flatMap(({ taken }) => taken.map(({ change }) => change));
  if (!options.atTerminal || caller.client || caller.session) refuseActive(adopted);

  store.transaction(() => {
    for (const { ledger, taken } of takings.filter(({ taken }) => taken.length)) {
      audit(store, ledger.checkout.root, taken.map(({ change }) => change), caller);
      for (const { file } of taken) ledger.assign(file!, heir);
      ledger.histories.save();
    }
  });
  return adopted;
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

function audit(store: Store, root: string, taken: readonly OwnedChange[], { session }: Caller): void {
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

async function attribute(
  ledger: Ledger,
  caller: Caller,
  options: ScanOptions,
): Promise<Attributed[]> {
  const { store, checkout: { root } } = ledger;
  closeGoneSessions(store, root);
  const owners = new Owners(store, caller, leaseTtlAt(root), Date.now());
  const found = [];
  for (const change of await scanChanges(ledger.checkout, options)) {
    const { path, layers, deleted, nested } = change;
    const file = nested ? undefined : await ledger.lookAt(change);
    const authors = file ? await ledger.authorsIn(file, layers) : [];
    found.push({ file, change: { root, path, layers, deleted, owners: owners.of(authors) } });
  }
  return found;
}
