/** Refs, from whichever backend holds them. Throws if a reftable is damaged. @module */

import { ifReadable } from "../files.ts";
import { findRef } from "./reftable.ts";
import { type Checkout, type Head, readHeadFile, readRefFile } from "./repository.ts";

export function readHead(checkout: Checkout): Head {
  const head = readHeadFile(checkout);
  if (head) return head;
  const { oid, target } = findRef(checkout.gitDir, "HEAD");
  if (!target) return { commit: oid };
  return { branch: target.replace(/^refs\/heads\//, ""), commit: findRef(checkout.commonDir, target).oid };
}

/** Git takes a revision that is left out for HEAD. */
export function isHead(revision: string = "HEAD"): boolean {
  return revision === "HEAD" || revision === "@";
}

/** The object that a full ref name points at. */
export function readRef(gitDir: string, ref: string): string | undefined {
  return readRefFile(gitDir, ref) ?? findRef(gitDir, ref).oid;
}

/** The commit that `--autostash` keeps aside while a rebase or a merge stands still. It is in no list. */
export function readAutostashCommit({ gitDir }: Checkout): string | undefined {
  return readRefFile(gitDir, "rebase-merge/autostash") ?? readRefFile(gitDir, "rebase-apply/autostash") ??
    readRef(gitDir, "MERGE_AUTOSTASH");
}

export function isMerging({ gitDir }: Checkout): boolean {
  return ["MERGE_HEAD", "CHERRY_PICK_HEAD"].some((ref) => ifReadable(() => readRef(gitDir, ref)));
}
