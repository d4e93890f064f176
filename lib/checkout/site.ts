/** Finds the directory whose hold governs a path. @module */

import { lstat } from "../files.ts";
import { markerOf } from "../holds/marker.ts";
import { canonical, homeDirectory, isWithin, parentOf, processEnvironment as env, upFrom } from "./paths.ts";
import { type Checkout, checkoutAt } from "./repository.ts";

export interface Site {
  /** The nearest directory that has a marker or is a checkout. */
  readonly root: string;
  /** The nearest checkout. */
  readonly checkout?: Checkout;
}

/** Where clients keep plans and memory, below the home directory. */
const CLIENT_NOTES =
  /^\/\.(?:claude\/(?:plans|projects|todos|tasks|agent-memory)|codex\/memories|gemini\/tmp|copilot\/session-state|cursor\/plans|local\/share\/opencode\/plans)(?:\/|$)/;
/** The hook may not even look at these. Nothing in them belongs to a project. */
export const KERNEL_FILES = /^\/(?:dev|proc|sys)(?:\/|$)/;

export class Sites {
  readonly #known = new Map<string, Site | undefined>();
  readonly #home = canonical(homeDirectory() ?? "/", "/");

  /** `project` is the directory in which the session was started. */
  constructor(readonly project: string) {}

  /** The site of a canonical path, which need not exist. */
  of(path: string): Site | undefined {
    if (KERNEL_FILES.test(path)) return undefined;
    return this.#known.getOrInsertComputed(path, () => this.#find(path));
  }

  /** Whether a path that has no site is temp space or a client's own notes, which need no hold. */
  isScratch(path: string): boolean {
    // A home directory that was put in temp space is still a home.
    const covers = (directory: string) =>
      isWithin(path, directory) && !(isWithin(path, this.#home) && isWithin(parentOf(this.#home), directory));
    return KERNEL_FILES.test(path) || this.#isClientNote(path) || temporaryDirectories().some(covers);
  }

  /** The project directory, if a lease on it may cover a path that has no site. */
  looseProjectOf(path: string): string | undefined {
    const { project } = this;
    const tooWide = isWithin(this.#home, project) || temporaryDirectories().includes(project);
    return !tooWide && isWithin(path, project) && !this.#isClientNote(path) ? project : undefined;
  }

  #find(path: string): Site | undefined {
    const checkout = checkoutAt(path);
    const parent = parentOf(path);
    // A symlink that is being removed or moved leaves what it points to alone.
    const unlessLink = (site: Site) => lstat(path)?.isSymlink ? this.of(parent) : site;
    if (checkout) return unlessLink({ root: path, checkout });
    const cutOff = parent === path || (this.#isClientNote(path) && !this.#isClientNote(parent));
    const above = cutOff ? undefined : this.of(parent);
    const inherited = above?.root === this.#home && this.#isOnlyDotfiles() ? undefined : above;
    return lstat(markerOf(path)) ? unlessLink({ root: path, checkout: inherited?.checkout }) : inherited;
  }

  /** A home directory under Git would otherwise make one checkout of every loose project. */
  #isOnlyDotfiles(): boolean {
    return this.project !== this.#home && !lstat(markerOf(this.#home));
  }

  #isClientNote(path: string): boolean {
    const moved = env("CLAUDE_CONFIG_DIR");
    const [base, stem] = moved && isWithin(path, moved) ? [moved, "/.claude"] : [this.#home, ""];
    return isWithin(path, base) && CLIENT_NOTES.test(stem + path.slice(base.length));
  }
}

/** The nearest directory at or above `path` that exists. */
export function nearestDirectory(path: string): string {
  return upFrom(path).find((place) => lstat(place)?.isDirectory) ?? path;
}

function temporaryDirectories(): string[] {
  const named = ["TMPDIR", "TEMP", "TMP"].flatMap((name) => env(name) ?? []);
  return [...named, "/tmp", "/var/tmp", "/var/folders"].map((directory) => canonical(directory, "/"));
}
