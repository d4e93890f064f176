/** Builds the single-file CLI, the hook and the library into `dist/`, or into the directory given. @module */

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, scripts } from "../lib/install/scripts.ts";

export const DIST: string = fileURLToPath(new URL("../dist", import.meta.url));

/** Writes `project-lock.js` and `hook.js` into `directory` and returns their paths. */
export async function bundleInto(directory: string): Promise<{ cli: string; hook: string }> {
  const { cli, hook } = await scripts();
  const paths = { cli: join(directory, "project-lock.js"), hook: join(directory, "hook.js") };
  Deno.mkdirSync(directory, { recursive: true });
  Deno.writeTextFileSync(paths.cli, cli);
  Deno.writeTextFileSync(paths.hook, hook);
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
