import { isWithin } from "../checkout/paths.ts";
import type { Change } from "../install/change.ts";
import type { Plan } from "../install/plan.ts";
import { runtimePaths } from "../install/runtime.ts";
import { print, printJson, warn } from "../output.ts";
import type { Invocation, Option } from "./command.ts";

export const DRY_RUN_OPTION: Option = { about: "Show what would change, and change nothing" };

/** Prints what `install` or `uninstall` did, or would do, and returns the exit code. */
export function report(invocation: Invocation, plans: readonly Plan[], steps: readonly string[] = []): number {
  const dryRun = invocation.has("dry-run");
  if (invocation.json) {
    // The functions in the changes are left out, as JSON has none.
    printJson({ dry_run: dryRun, targets: plans, steps });
  } else {
    for (const { title, changes, error } of plans) {
      const lines = condensed(changes).map(({ action, path }) =>
        `  ${dryRun ? `would ${action}` : `${action}d`} ${path}`
      );
      if (lines.length) print(`${title}:`, ...lines);
      if (error) warn(`project-lock: ${title}: ${error}`);
      else if (!lines.length) print(`${title}: nothing to change`);
    }
    if (steps.length) print("", "Left for you:", ...steps.map((step) => `  - ${step}`));
  }
  return plans.some(({ error }) => error) ? 1 : 0;
}

/** The installed copy is a dozen files that mean nothing to the user, so its directory stands for them. */
function condensed(changes: readonly Change[]): Omit<Change, "apply">[] {
  const { directory } = runtimePaths();
  const others = changes.filter(({ path }) => path === directory || !isWithin(path, directory));
  if (others.length === changes.length) return others;
  const isNew = changes.some(({ action, path }) => action === "create" && path === runtimePaths().launcher);
  return [...others, { action: isNew ? "create" : "update", path: directory }];
}
