/** Paths, sessions and owners, shortened for tables. @module */

import { below, canonical, homeDirectory, isWithin } from "../../checkout/paths.ts";

let home: string | undefined;

export function shortPath(path: string | null): string {
  if (!path) return "-";
  home ??= canonical(homeDirectory() ?? "/", "/");
  const fromHome = home !== "/" && isWithin(path, home) ? `~/${below(path, home)}` : path;
  return fromHome.replace("/.worktrees/", "/…/");
}

/** The end of an id: some clients begin theirs with the time, so that neighbours start alike. */
export function shortSession(session?: string | null): string {
  return `${session ?? "-"}`.slice(-8);
}

export function shortOwner(owner: string): string {
  const here = `@${Deno.hostname()}`;
  return owner.endsWith(here) ? owner.slice(0, -here.length) : owner;
}
