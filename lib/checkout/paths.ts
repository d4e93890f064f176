/**
 * Canonical paths: absolute, free of symlinks, `.` and `..`, in the letter case on disk, with `/` on every OS.
 *
 * Two canonical paths name the same place only if they are equal, so they compare as strings. `node:path` cannot
 * give that: it folds `..` before symlinks are resolved, and loading it costs the hook a third of an empty script.
 *
 * @module
 */

export const WINDOWS: boolean = Deno.build.os === "windows";
const MOST_LINKS = 40;

/** Environment variables, by name. */
export type Environment = (name: string) => string | undefined;

/** This process's environment. An empty variable counts as unset. */
export const processEnvironment: Environment = (name) => Deno.env.get(name) || undefined;

export function homeDirectory(env: Environment = processEnvironment): string | undefined {
  return env(WINDOWS ? "USERPROFILE" : "HOME") ?? env("HOME");
}

/** `path` joined to `base` unless it is absolute. Nothing is resolved. */
export function absolute(path: string, base: string): string {
  if (!WINDOWS) return path.startsWith("/") ? path : childOf(base, path);
  // Git Bash spells C:\x as /c/x.
  const slashed = path.replaceAll("\\", "/").replace(/^\/([a-z])(?:\/|$)/i, "$1:/");
  return /^(?:[a-z]:)?\//i.test(slashed) ? slashed : childOf(base.replaceAll("\\", "/"), slashed);
}

/** The place that opening `path` from `base` would reach. The path need not exist. */
export function canonical(path: string, base: string = Deno.cwd()): string {
  return resolve(absolute(path, base), true, { links: 0 });
}

/** Like {@link canonical}, but a symlink at the end stands for itself, as it does for `rm` and `mv`. */
export function canonicalEntry(path: string, base: string = Deno.cwd()): string {
  return resolve(absolute(path, base), false, { links: 0 });
}

function resolve(path: string, followLast: boolean, followed: { links: number }): string {
  const real = followLast && !path.includes("/..") ? realPath(path) : undefined;
  if (real) return real;
  const start = path.indexOf("/") + 1;
  const names = path.slice(start).split("/");
  let place = path.slice(0, start);
  // Below a name that does not exist there are no links to follow.
  let missingDepth = 0;
  for (const [position, name] of names.entries()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      place = parentOf(place);
      missingDepth = Math.max(0, missingDepth - 1);
      continue;
    }
    const next = childOf(place, name);
    const real = missingDepth ? undefined : realPath(next);
    const target = missingDepth || real === next ? undefined : linkTarget(next);
    if (target === undefined) {
      place = real ?? next;
      if (!real) missingDepth++;
    } else if ((followLast || position < names.length - 1) && followed.links++ < MOST_LINKS) {
      place = real ?? resolve(absolute(target, place), true, followed);
    } else {
      place = next;
    }
  }
  return place;
}

function realPath(path: string): string | undefined {
  try {
    const real = Deno.realPathSync(path);
    return WINDOWS ? real.replaceAll("\\", "/") : real;
  } catch {
    return undefined; // Missing, a loop, or closed to us, as /proc is to the hook: the name stands as written.
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return Deno.readLinkSync(path);
  } catch {
    return undefined;
  }
}

export function childOf(directory: string, name: string): string {
  return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
}

/** The directory above `path`; the top of the file system is its own parent. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), path.indexOf("/") + 1));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `path`, then each directory above it. */
export function* upFrom(path: string): Generator<string> {
  for (let place = path, previous = ""; place !== previous; previous = place, place = parentOf(place)) yield place;
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(childOf(directory, ""));
}

/** The part of `path` below `directory`; empty for the directory itself. */
export function below(path: string, directory: string): string {
  return path.slice(childOf(directory, "").length);
}
