/** Effects to the roots that they need something of. @module */

import { below, canonical, childOf, isWithin, upFrom } from "../checkout/paths.ts";
import { type Checkout, checkoutAt, rootOfGitDir, worktreesOf } from "../checkout/repository.ts";
import { KERNEL_FILES, nearestDirectory } from "../checkout/site.ts";
import { lstat } from "../files.ts";
import { hasRecordedHold } from "../holds/holder.ts";
import { leasedRoots } from "../holds/leases.ts";
import { knownRoots } from "../holds/locks.ts";
import { distinctBy } from "../lists.ts";
import type { Need, Target } from "../policy/access.ts";
import type { Effect, FileEffect, GitEffect, OwnCommand } from "../shell/effects.ts";
import { worktreesOrphanedBy } from "./removals.ts";
import type { Scene } from "./scene.ts";

/** The files in a Git directory that are one worktree's state, not the repository's. */
const WORKTREE_STATE = /^(?:$|(?:\w+_)?HEAD\b|index\b|rebase-|sequencer\b)/;
const SHARED = { config: "the Git config", tag: "a tag", branch: "another branch", refs: "refs", stash: "the stash" };
const SWITCHES = ["--force", "--json", "--wait", "--help"];
const MAY_ENTER: Need = { kind: "entry", known: false, byFileTool: false };

export function targetsOf(scene: Scene, effects: readonly Effect[], byFileTool: boolean): Target[] {
  const targets = effects.flatMap((effect) =>
    effect.kind === "own"
      ? ownTargets(scene, effect)
      : effect.kind === "git"
      ? gitTargets(scene, effect)
      : effect.kind === "found" || KERNEL_FILES.test(effect.path)
      ? []
      : fileTargets(scene, effect, byFileTool)
  );
  return distinctBy(targets, JSON.stringify);
}

export function reachesNested(effect: FileEffect): boolean {
  const descends = effect.kind === "remove" || effect.kind === "move" || (effect.kind === "sweep" && effect.nested);
  return !!descends && !!lstat(effect.path)?.isDirectory;
}

function fileTargets(scene: Scene, effect: FileEffect, byFileTool: boolean): Target[] {
  const { path } = effect;
  const site = scene.sites.of(path);
  const known = effect.kind !== "maybe";
  const goes = (effect.kind === "remove" || effect.kind === "move") && reachesNested(effect);
  const orphaned = (goes ? worktreesOrphanedBy(path, site?.checkout) : [])
    .map(({ root }) => ({ root, isCheckout: false, need: MAY_ENTER }));
  if (known && site?.checkout && isWithin(path, childOf(site.root, ".git"))) {
    return [...adminTargets(site.checkout, path), ...orphaned];
  }

  const root = site?.root ?? looseRoot(scene, path, byFileTool);
  const takesAway = path === root && (effect.kind === "remove" || effect.kind === "move");
  const need: Need = { kind: "entry", known: known && !takesAway, byFileTool };
  const nested = reachesNested(effect) ? [...knownRoots(scene.store, path), ...leasedRoots(scene.store, path)] : [];
  const inPassing = { ...MAY_ENTER, walk: effect.kind === "sweep" };
  return [
    ...root ? [{ root, isCheckout: site?.checkout?.root === root, need }] : [],
    ...nested.filter((other) => other !== root && lstat(other)).map((other) => ({
      root: other,
      isCheckout: false,
      need: inPassing,
    })),
    ...orphaned,
  ];
}

/** Outside Git, a root is a directory that someone holds, or else the session's own project. */
function looseRoot(scene: Scene, path: string, byFileTool: boolean): string | undefined {
  const { store, sites } = scene;
  const held = upFrom(path).find((root) => hasRecordedHold(store, root));
  if (held || scene.settingsAt(scene.place).claim !== "explicit") return held ?? sites.looseProjectOf(path);
  return byFileTool && !sites.isScratch(path) ? sites.looseProjectOf(path) ?? nearestDirectory(path) : undefined;
}

function adminTargets({ root, gitDir, commonDir }: Checkout, path: string): Target[] {
  const inside = below(path, childOf(root, ".git"));
  const linked = /^worktrees\/[^/]+/.exec(inside)?.[0];
  const owner = linked && rootOfGitDir(`${gitDir}/${linked}`);
  if (owner) return [{ root: owner, isCheckout: false, need: MAY_ENTER }];
  const siblings = worktreesOf(commonDir).map((worktree) => worktree.root).filter((other) => other !== root);
  const needs: Need[] = [{ kind: "admin", siblings }, ...WORKTREE_STATE.test(inside) ? [MAY_ENTER] : []];
  return needs.map((need) => ({ root, isCheckout: false, need }));
}

function gitTargets(scene: Scene, { path: root, operation }: GitEffect): Target[] {
  const checkout = checkoutAt(root);
  const entry = {
    root,
    isCheckout: !!checkout,
    need: { kind: "entry", known: !!checkout, byFileTool: false },
  } as const;
  const main = checkout && rootOfGitDir(checkout.commonDir);
  const shared = (
    what: keyof typeof SHARED,
  ): Target[] => [{ root: main ?? root, isCheckout: false, need: { kind: "shared", what: SHARED[what] } }];

  if (operation.type === "shelve") return operation.briefly ? [entry] : [entry, ...shared("stash")];
  if (operation.type === "unstash") {
    const { action } = operation;
    return [...action === "apply" || action === "pop" ? [entry] : [], ...action === "apply" ? [] : shared("stash")];
  }
  if (operation.type !== "shared") return [entry];

  const home = operation.what === "branch" && operation.name && checkout &&
    worktreesOf(checkout.commonDir).find((worktree) =>
      scene.ledgerOf(worktree).baseline.knownHead?.branch === operation.name
    );
  if (!home) return shared(operation.what);
  const { lock, lease } = scene.holdsAt(home.root);
  const isOwn = home.root === root || lock?.mine || lease?.mine;
  return [{ root: home.root, isCheckout: false, need: MAY_ENTER }, ...isOwn ? [] : shared("branch")];
}

/** Without one of these flags, `release` itself refuses anyone but the holder. */
function ownTargets(scene: Scene, command: OwnCommand): Target[] {
  const overrides = command.args[0] === "release" &&
    (command.setsLockId || command.args.some((word) => /^--(?:force|lock-id|session)\b/.test(word)));
  const need: Need = { kind: "override", forced: command.args.includes("--force") };
  return overrides ? [{ root: rootNamedBy(scene, command), isCheckout: false, need }] : [];
}

export function rootNamedBy(scene: Scene, { path, args }: OwnCommand): string {
  const takesValue = (word: string) => /^--[^=]+$/.test(word) && !SWITCHES.includes(word);
  const operand = args.find((word, at) => at > 0 && !word.startsWith("-") && !takesValue(args[at - 1]));
  const named = canonical(operand || ".", path);
  return scene.sites.of(named)?.root ?? named;
}
