/** Remembers the user's reply to an agent's offer to install the hook, so that the offer is made once. @module */

import { DAY } from "../duration.ts";
import { lstat, readText } from "../files.ts";
import { configDirectory } from "../settings.ts";
import { type Change, setText } from "./change.ts";

export const ANSWERS: readonly string[] = ["yes", "no", "later"];
const LATER = 7 * DAY;

const answerPath = () => `${configDirectory()}/install-answer`;

/** The reply that still stands, or `ask`. */
export function standingAnswer(): string {
  const answer = readText(answerPath())?.trim().toLowerCase() ?? "";
  const lapsed = answer === "later" && Date.now() - Number(lstat(answerPath())!.mtime) > LATER;
  return ANSWERS.includes(answer) && !lapsed ? answer : "ask";
}

export function recordAnswer(answer: string): Change[] {
  const written = setText(answerPath(), `${answer}\n`);
  const touch = () => Deno.utimeSync(answerPath(), new Date(), new Date());
  return written.length ? written : [{ action: "update", path: answerPath(), apply: touch }];
}
