/** What `doctor` needs to know of the store. @module */

import { DAY } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { readLog } from "./log.ts";
import { withStore } from "./store.ts";

/** The calls that the hook let through in the last week because of a fault of its own. */
export function recentFaults(): { at: number; message: string }[] {
  if (storeProblem()) return [];
  return withStore((store) => readLog(store, { action: "fault", limit: 20 }))
    .filter(({ at }) => at > Date.now() - 7 * DAY)
    .map(({ at, detail }) => ({ at, message: detail }));
}

/** Why the store cannot be used in full, if it cannot. */
export function storeProblem(): string | undefined {
  try {
    return withStore((store) => store.readOnlyBecause);
  } catch (error) {
    return messageOf(error);
  }
}
