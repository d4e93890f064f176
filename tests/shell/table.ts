/** Tables of commands and their effects, in a short notation. @module */

import assert from "node:assert/strict";
import { sharedHome } from "./home.ts";

/** Paths are relative to `mine`, where the commands run, and `~` is the home above it. */
function shown(path, home) {
  return path === `${home}/mine` ? "." : path.replace(`${home}/mine/`, "").replace(home, "~");
}

function operationText({ type, paths, layers, ...rest }) {
  const spec = paths &&
    [...paths.include.map((path) => path || "ALL"), ...paths.exclude?.map((path) => `!${path}`) ?? []];
  const details = Object.entries(rest).map(([key, value]) => value === true ? key : value);
  return [type, spec?.join(","), layers?.join("+"), ...details].filter((part) => part !== undefined).join(" ");
}

function effectText(effect, home) {
  const { kind, keepsContent, bulk, nested } = effect, path = shown(effect.path, home);
  if (kind === "git") return `${operationText(effect.operation)}${path === "." ? "" : ` in ${path}`}`;
  if (kind === "own") return `own ${effect.args.join(" ")}`;
  if (kind === "move") return `move ${path} to ${shown(effect.to, home)}`;
  const verb = bulk ? "purge" : !keepsContent ? kind : kind === "write" ? "touch" : "build";
  return `${verb} ${path}${nested ? " nested" : ""}`;
}

export function effectsOf(command, cwd = "mine", context = {}) {
  const home = sharedHome(), onFault = (error) => assert.fail(error);
  return home.effects(command, cwd, { onFault, ...context }).map((effect) => effectText(effect, home.home)).join("; ");
}

/** Each row is a command, its effects, and the directory it runs in if that is not `mine`. */
export function testEffects(family, rows, context = {}) {
  for (const [command, expected, cwd] of rows) {
    Deno.test(
      `${family}: ${JSON.stringify(command)} ${expected ? `has the effects ${expected}` : "has no effect"}`,
      () => assert.equal(effectsOf(command, cwd, context), expected),
    );
  }
}
