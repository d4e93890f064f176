/** Refs and their logs, from whichever backend holds them. Throws if a reftable is damaged. @module */

import { ifReadable, readText } from "../files.ts";
import { findLog, findRef, type LogEntry } from "./reftable.ts";
import { type Checkout, type Head, readHeadFile, readRefFile } from "./repository.ts";

export function readHead(checkout: Checkout): Head {
  const head = readHeadFile(checkout);
  if (head) return head;
  const { oid, target } = findRef(checkout.gitDir, "HEAD");
  if (!target) return { commit: oid };
  return { branch: target.replace(/^refs\/heads\//, ""), commit: findRef(checkout.commonDir, target).oid };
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

/** Newest first. */
export async function readReflog(gitDir: string, ref: string): Promise<LogEntry[]> {
  const text = readText(`${gitDir}/logs/${ref}`);
  if (text === undefined) return await findLog(gitDir, ref);
  return Array.from(
    text.matchAll(/^\w+ (\w+) [^\t\n]*> (\d+) [+-]\d+(?:\t(.*))?$/gm),
    ([, oid, seconds, message = ""]) => ({ oid, seconds: Number(seconds), message }),
  ).reverse();
}
