import { canonical, parentOf } from "../checkout/paths.ts";
import { findCheckout } from "../checkout/repository.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { isAbsence } from "../files.ts";
import { quoted } from "../text.ts";
import { usage } from "../usage.ts";

/** The root that a lock on `path` covers. */
export function projectRoot(path = "."): string {
  if (!path) throw usage("The path is empty");
  const place = canonical(path);
  try {
    const directory = Deno.statSync(place).isDirectory ? place : parentOf(place);
    return findCheckout(directory)?.root ?? directory;
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? "it does not exist" : messageOf(error);
    throw new ProjectLockError(isAbsence(error) ? "usage" : "failed", `Cannot use the path ${quoted(path)}: ${cause}`);
  }
}
