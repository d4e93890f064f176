/** The builtins that change the working directory. @module */

import type { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../gaps.ts";
import { Options } from "../options.ts";
import type { Shell, Status } from "../shell.ts";
import { isAmong, withDotsFolded } from "../text.ts";

export function changeDirectory(call: Call): void {
  const { shell } = call, options = new Options(call.args), [target = shell.get("HOME")] = options.operands;
  const named = (target === "-" ? shell.get("OLDPWD") : target) ?? UNKNOWN;
  const bases = isAmong(named[0], ". /") ? [] : shell.get("CDPATH")?.split(":").filter(Boolean) ?? [];
  const found = bases.map((base) => `${base}/${named}`).find((path) => call.isDirectory(path));
  shell.status = enter(found ?? named, shell, options.has("-P"));
}

function enter(target: string, shell: Shell, isPhysical = false): Status {
  // Several lines mean that we could not tell which one a filter keeps.
  const { disk } = shell, written = shell.path(target.includes("\n") ? UNKNOWN : target);
  const logical = isKnown(written) ? withDotsFolded(written) : written;
  const isThere = disk.isDirectory(logical);
  if (!isThere && !disk.isDirectory(written) && !shell.ledger.isUnsettled(logical)) return "failed";
  shell.set("OLDPWD", [shell.cwd]);
  const followsLinks = isKnown(written) && (isPhysical || (!isThere && disk.isDirectory(written)));
  shell.remember({ cwd: followsLinks ? disk.resolve(written) : logical });
  return isThere ? "ok" : "likely";
}

export function pushDirectory({ shell, args }: Call): void {
  const { cwd, directoryStack } = shell.memory, [target] = new Options(args).operands;
  shell.status = enter(target ?? directoryStack[0] ?? UNKNOWN, shell);
  if (shell.status !== "failed") shell.remember({ directoryStack: [cwd, ...directoryStack.slice(target ? 0 : 1)] });
}

export function popDirectory({ shell }: Call): void {
  const [top, ...directoryStack] = shell.memory.directoryStack;
  shell.status = top ? enter(top, shell.remember({ directoryStack })) : "failed";
}
