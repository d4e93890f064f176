import type { Plan } from "../install/plan.ts";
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
      const lines = changes.map(({ action, path }) => `  ${dryRun ? `would ${action}` : `${action}d`} ${path}`);
      if (lines.length) print(`${title}:`, ...lines);
      if (error) warn(`project-lock: ${title}: ${error}`);
      else if (!lines.length) print(`${title}: nothing to change`);
    }
    if (steps.length) print("", "Left for you:", ...steps.map((step) => `  - ${step}`));
  }
  return plans.some(({ error }) => error) ? 1 : 0;
}
