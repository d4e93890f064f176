/** Reads the format of the `apply_patch` tool. @module */

import { canonical, canonicalEntry } from "../checkout/paths.ts";
import type { Effect } from "./effects.ts";

/** What applying `patch` in `cwd` would do. The clients trim a header line, so indented ones count too. */
export function patchEffects(patch: string, cwd: string): Effect[] {
  const effects: Effect[] = [];
  let updated: string | undefined;
  for (const [, action, rest] of patch.matchAll(/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)/gm)) {
    const name = rest.trim();
    if (!name) continue;
    if (action === "Delete File") effects.push({ kind: "remove", path: canonicalEntry(name, cwd) });
    else {
      const path = canonical(name, cwd);
      if (action === "Move to" && updated) effects.push({ kind: "move", path: canonicalEntry(updated, cwd), to: path });
      effects.push({ kind: "write", path });
    }
    updated = action === "Update File" ? name : undefined;
  }
  return effects;
}
