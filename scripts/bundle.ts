/** Builds the single-file CLI, the hook and the library into `dist/`, or into the directory given. @module */

import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, HOOK_ENTRY, scripts } from "../lib/install/scripts.ts";

export const DIST: string = fileURLToPath(new URL("../dist", import.meta.url));

/** Writes `project-lock.js` and the folder `hook` into `directory` and returns their paths. */
export async function bundleInto(directory: string): Promise<{ cli: string; hook: string }> {
  const { cli, hook } = await scripts();
  const paths = { cli: join(directory, "project-lock.js"), hook: join(directory, "hook", HOOK_ENTRY) };
  rmSync(join(directory, "hook"), { recursive: true, force: true });
  Deno.mkdirSync(join(directory, "hook"), { recursive: true });
  Deno.writeTextFileSync(paths.cli, cli);
  for (const [name, code] of Object.entries(hook)) Deno.writeTextFileSync(join(directory, "hook", name), code);
  return paths;
}

if (import.meta.main) {
  const directory = resolve(Deno.args[0] ?? DIST);
  const library = join(directory, "mod.js");
  const { cli, hook } = await bundleInto(directory);
  await bundle("mod.ts", "--declaration", "--output", library);
  // On stderr, because `npm pack` runs this and prints the tarball's name on stdout.
  for (const path of [cli, hook, library]) console.error(`${path}  ${Math.round(Deno.statSync(path).size / 1024)} KiB`);
}
