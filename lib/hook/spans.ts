/** Which uncommitted changes a step reaches, and the one scan that finds them for all steps. @module */

import {
  type Change,
  literalPrefixes,
  matcherFor,
  matchesPatterns,
  scanChanges,
  selfAndParents,
} from "../checkout/deep.ts";
import type { Checkout } from "../checkout/repository.ts";
import type { Layer } from "../shell/effects.ts";
import type { Step } from "./steps.ts";

export interface Span {
  /** Files and directories that hold all it reaches. */
  readonly within: readonly string[];
  readonly layers: readonly Layer[];
  /** Whether it takes whole repositories away. */
  readonly nested?: boolean;
  /** Whether it reaches a change that is in one of those layers. */
  covers(change: Change): boolean;
}

const WORK: readonly Layer[] = ["staged", "unstaged", "untracked"];

/** Absent for a step that does not act on a set of changes. */
export function spanOf(step: Step): Span | undefined {
  if (step.type === "tree") {
    const named = new Set(step.within);
    return {
      within: step.within,
      layers: step.action === "remove" ? [...WORK, "ignored"] : WORK,
      nested: step.action === "remove",
      covers: ({ path, deleted }) => !deleted && selfAndParents(path).some((part) => named.has(part)),
    };
  }
  if (step.type === "switch") return { within: [""], layers: WORK, covers: ({ nested }) => !nested };
  if (!("paths" in step)) return undefined;
  const { spare = [], topOnly = false, nested = false, sparesConflicts = false } = step.type === "discard" ? step : {};
  const [isNamed, isSpared] = [matcherFor(step.paths), spare.length ? matchesPatterns(spare) : undefined];
  return {
    within: literalPrefixes(step.paths),
    layers: step.type === "unstage" ? ["staged"] : step.layers,
    nested,
    covers: (change) =>
      isNamed(change.path) && !isSpared?.(change.path) && !(topOnly && change.inUntrackedDirectory) &&
      (nested || !change.nested) && !(sparesConflicts && change.conflicted),
  };
}

/** `byGit` says that Git's own commands run. Only they can lose what `git reset --soft` has staged. */
export function scanFor(checkout: Checkout, spans: readonly Span[], byGit: boolean): Promise<Change[]> {
  const wants = (layer: Layer) => spans.some(({ layers }) => layers.includes(layer));
  return scanChanges(checkout, {
    within: spans.flatMap(({ within }) => within),
    unstaged: wants("unstaged") || wants("staged"),
    untracked: wants("untracked") || wants("ignored"),
    ignored: wants("ignored"),
    ignoredRepositories: spans.some(({ layers, nested }) => nested && layers.includes("ignored")),
    assumedUnchanged: true,
    quick: !wants("staged") || !byGit,
  });
}
