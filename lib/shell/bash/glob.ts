/** Matches a pattern against the disk. @module */

import { childOf } from "../../checkout/paths.ts";
import { asSomeFiles, isKnown } from "../gaps.ts";
import { isPattern, Pattern, unquotePattern } from "../pattern.ts";
import type { Shell } from "../shell.ts";

/** The paths that match, spelled as the shell would. */
export function glob(pattern: string, shell: Shell): string[] {
  if (!isKnown(pattern) || !isKnown(shell.path(pattern))) return [];
  const { budget, disk, memory: { options } } = shell, names = pattern.split("/"), tooLarge: string[] = [];
  const join = (place: string, name: string) => place ? childOf(place, name) : name;
  const children = (place: string, name: string) => {
    const entries = disk.list(shell.path(place || "."));
    if (!entries) tooLarge.push(join(place, asSomeFiles(`*${unquotePattern(names.at(-1)!)}`)));
    const showsDots = name.startsWith(".") || options.includes("dotglob");
    return (entries ?? []).filter((entry) => showsDots || !entry.name.startsWith("."));
  };
  const tree = (place: string): string[] => [
    place,
    ...children(place, "").filter((entry) => entry.isDirectory).flatMap(({ name }) => tree(join(place, name))),
  ];
  let places = [names[0] === "" ? "/" : ""];
  for (const [index, name] of names.entries()) {
    const isDeep = name === "**" && options.includes("globstar");
    if (isDeep) places = places.flatMap(tree);
    if (isDeep && index < names.length - 1) continue;
    if (!isPattern(name)) {
      budget.spend(places.length);
      places = places.map((place) => join(place, unquotePattern(name)));
      continue;
    }
    const wanted = new Pattern(name, budget);
    places = places.flatMap((place) =>
      children(place, name).filter((entry) => wanted.matches(entry.name)).map((entry) => join(place, entry.name))
    );
  }
  const found = isPattern(names.at(-1)!) ? places : places.filter((place) => disk.stat(shell.path(place)));
  return [...found.sort(), ...tooLarge];
}
