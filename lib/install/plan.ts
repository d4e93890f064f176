/** Chooses what to install into or remove from, and carries it out. @module */

import { canonical } from "../checkout/paths.ts";
import { type Checkout, findCheckout } from "../checkout/repository.ts";
import { messageOf } from "../errors.ts";
import { quoted } from "../text.ts";
import { suggestion, usage } from "../usage.ts";
import type { Change } from "./change.ts";
import { ClientSetup, type Target } from "./client_setup.ts";
import { CLIENTS } from "./clients.ts";
import { GitHook } from "./git_hook.ts";

export const TARGET_NAMES: readonly string[] = [...CLIENTS.map(({ name }) => name), "git"];

/** The changes for one target, or why there can be none. */
export interface Plan {
  readonly name: string;
  readonly title: string;
  readonly changes: readonly Change[];
  readonly error?: string;
}

export function currentCheckout(): Checkout | undefined {
  return findCheckout(canonical("."));
}

/** Every client's setup: the user's, or those of the repository around the working directory. */
export function clientSetups(project: boolean): ClientSetup[] {
  const root = project ? checkoutFor("--project").root : undefined;
  return CLIENTS.map((client) => new ClientSetup(client, root));
}

export function namedTargets(names: readonly string[], project: boolean): Target[] {
  return [...new Set(names.map((name) => name.toLowerCase()))].map((name) => {
    const target = name === "git"
      ? new GitHook(checkoutFor("The pre-commit check"))
      : clientSetups(project).find((setup) => setup.name === name);
    if (target) return target;
    if (name === "cursor") throw usage("Cursor runs the hooks of Claude Code. Name claude instead");
    const hint = suggestion(name, TARGET_NAMES) || `. Choose from ${TARGET_NAMES.join(", ")}`;
    throw usage(`Unknown client ${quoted(name)}${hint}`);
  });
}

function checkoutFor(what: string): Checkout {
  const checkout = currentCheckout();
  if (!checkout) throw usage(`${what} needs a Git checkout, and ${quoted(Deno.cwd())} is not in one`);
  return checkout;
}

/** One target's failure does not stop the others. */
export async function planFor(target: Target, action: "install" | "uninstall"): Promise<Plan> {
  const { name, title } = target;
  try {
    return { name, title, changes: await target[action]() };
  } catch (error) {
    return { name, title, changes: [], error: messageOf(error) };
  }
}

/** Returns what was done: the plan, cut short at a change that failed. */
export async function carryOut(plan: Plan, dryRun: boolean): Promise<Plan> {
  if (dryRun) return plan;
  for (const [done, change] of plan.changes.entries()) {
    try {
      await change.apply();
    } catch (error) {
      const failure = `Cannot ${change.action} ${change.path}: ${messageOf(error)}`;
      return { ...plan, changes: plan.changes.slice(0, done), error: failure };
    }
  }
  return plan;
}
