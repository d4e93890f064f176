/** Programs that apply patches. @module */

import type { Call } from "../call.ts";
import { isKnown } from "../gaps.ts";
import { Options } from "../options.ts";
import { patchEffects } from "../patch.ts";
import { baseName } from "../text.ts";

/** The files that a unified diff names, without their first `strip` directories, or without any. */
export function patchedFiles(diff: string, strip?: number): string[] {
  const names = [...diff.matchAll(/^--- "?([^\t\n"]+).*\n\+\+\+ "?([^\t\n"]+)/gm)]
    .map(([, old, changed]) => changed === "/dev/null" ? old : changed);
  return names.map((name) => strip === undefined ? baseName(name) : name.split("/").slice(strip).join("/"));
}

export function patch(outer: Call): void {
  const valued = "-p --strip -d --directory -i --input -o --output -r --reject-file -B -D -F -V -z";
  const options = new Options(outer.args, valued), call = outer.within(options.value("-d --directory"));
  if (options.has("--dry-run --check -C")) return;
  const [original, file = options.value("-i --input") ?? "-"] = options.operands;
  const target = options.value("-o --output") ?? original, strip = options.value("-p --strip");
  const files = target ? [target] : patchedFiles(call.content(file)(), strip ? Number(strip) : undefined);
  if (files.length) call.does("write", files);
  else call.does("unpack", ".");
}

/** The `apply_patch` tool, when an agent calls it through the shell. */
export function applyPatch(call: Call): void {
  const { cwd } = call.shell, effects = isKnown(cwd) ? patchEffects(call.args[0] ?? call.input(), cwd) : [];
  if (!effects.length) call.does("maybe", ".");
  for (const effect of effects) {
    if (isKnown(effect.path)) call.ledger.record(effect);
    else call.does("maybe", effect.path);
  }
}
