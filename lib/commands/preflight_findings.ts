/** What a pre-flight check finds. A failure to look is a finding too, so that it hides none of the others. @module */

import { check } from "../api/locks.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { checkTasks, type TaskOptions } from "../tasks/api.ts";
import { holderOf } from "../tasks/errors.ts";
import { quoted } from "../text.ts";

export interface Finding {
  readonly kind: "checkout" | "task";
  /** The checkout's root, or the task's id. */
  readonly name: string;
  readonly state: "free" | "mine" | "held" | "unknown";
  /** The holder, or why there is no answer. */
  readonly detail?: string;
  /** What `check --json` or `task --check --json` prints. */
  readonly status?: unknown;
}

export function inspectCheckout(path: string): Finding {
  try {
    const status = check(path);
    if (!status.locked) return { kind: "checkout", name: status.root, state: "free", status };
    const advice = status.mine ? "" : `; ${status.recommendation}`;
    const detail = `locked by ${quoted(status.lock.owner)} for ${quoted(status.lock.reason)}${advice}`;
    return { kind: "checkout", name: status.root, state: status.mine ? "mine" : "held", detail, status };
  } catch (error) {
    return { kind: "checkout", name: path, state: "unknown", detail: messageOf(error) };
  }
}

export async function inspectTasks(ids: readonly string[], options: TaskOptions): Promise<Finding[]> {
  try {
    return (await checkTasks(ids, options)).map((status) => ({
      kind: "task",
      name: status.id,
      state: !status.locked ? "free" : status.mine ? "mine" : "held",
      detail: status.lock ? `locked by ${holderOf(status.lock)}` : undefined,
      status,
    }));
  } catch (error) {
    if (!(error instanceof ProjectLockError) || error.code !== "store") throw error;
    return ids.map((name) => ({ kind: "task", name, state: "unknown", detail: error.message }));
  }
}
