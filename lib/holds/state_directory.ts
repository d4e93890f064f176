import { canonical, homeDirectory, processEnvironment as env, WINDOWS } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";

/** Where everything but markers is kept. The Python tool uses the same directory. */
export function stateDirectory(): string {
  const home = () => {
    const directory = homeDirectory();
    if (directory) return directory;
    throw new ProjectLockError("store", "There is no state directory: set HOME or PROJECT_LOCK_STATE_DIR");
  };
  const chosen = env("PROJECT_LOCK_STATE_DIR");
  if (chosen) return canonical(chosen.replace(/^~(?=$|[/\\])/, home));
  const base = (WINDOWS && env("LOCALAPPDATA")) || env("XDG_STATE_HOME");
  return canonical(`${base ?? `${home()}/.local/state`}/project-lock`);
}
