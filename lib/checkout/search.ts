/** Looks for checkouts that nothing points to. @module */

import { listDirectory } from "../files.ts";
import { childOf } from "./paths.ts";
import { KERNEL_FILES } from "./site.ts";

const MOST_DIRECTORIES = 5_000;

/** The directories nearest to `top` that hold a `.git`. It goes only where `leadsOn`, and not far. */
export function searchForRoots(top: string, leadsOn: (directory: string) => boolean = () => true): string[] {
  const [queue, roots] = [[top], [] as string[]];
  for (const directory of queue.values().filter(leadsOn).take(MOST_DIRECTORIES)) {
    const entries = KERNEL_FILES.test(directory) || directory.endsWith("/node_modules") ? [] : readable(directory);
    if (entries.some(({ name }) => name === ".git")) roots.push(directory);
    else for (const { name, isDirectory } of entries) if (isDirectory) queue.push(childOf(directory, name));
  }
  return roots;
}

function readable(directory: string): Deno.DirEntry[] {
  try {
    return listDirectory(directory);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}
