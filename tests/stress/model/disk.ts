/** What a repository holds, as Git itself reports it, and what a command did to that. @module */

import { readdirSync } from "node:fs";
import { readText } from "../../../lib/files.ts";

const commits = new Map();

/** Runs `command`, and gives the lines of each file in each place. */
export async function look(world, cwd, command = ":", env = {}) {
  const shell = async (script) => (await world.run(["sh", "-c", script], { cwd, env })).stdout;
  const stored = async (id, parts = []) => {
    const script = ["", ...parts].map((part) => `git grep -e . ${id}${part}`).join("; ");
    if (!commits.has(id)) commits.set(id, filesIn(await shell(script)));
    return commits.get(id);
  };
  const index = await shell(`{ ${command}\n} >&2 || echo failed; mkdir -p src; git grep --cached -e .`);
  const work = [
    ...readdirSync(cwd),
    ...readdirSync(cwd).filter((name) => /^(src|old)$/.test(name))
      .flatMap((name) => readdirSync(`${cwd}/${name}`, { recursive: true }).map((file) => `${name}/${file}`)),
  ]
    .filter((path) => path.endsWith(".txt"))
    .map((path) => [path, readText(`${cwd}/${path}`).trimEnd().split("\n")]);
  const stashes = {};
  for (const [, id] of [...(readText(`${cwd}/.git/logs/refs/stash`) ?? "").matchAll(/^\w+ (\w+)/gm)].reverse()) {
    stashes[id] = await stored(id, ["^2", "^3"]);
  }
  return {
    work: Object.fromEntries(work),
    index: filesIn(index),
    head: await stored(readText(`${cwd}/.git/refs/heads/main`).trim()),
    stashes,
    failed: index.startsWith("failed"),
    conflict: command.includes("pop") && await shell("git ls-files -u"),
  };
}

function filesIn(matches) {
  const files = {};
  for (const [, path, line] of matches.matchAll(/^(?:[\da-f]{40}[^:]*:)?([^:]*):(.*)$/gm)) {
    (files[path] ??= []).push(line);
  }
  return files;
}

export const linesIn = (...places) => new Set(places.flatMap((files) => Object.values(files).flat()));
export const linesAnywhere = ({ work, index, head, stashes }) => linesIn(work, index, head, ...Object.values(stashes));

/** The lines that came or went in the given places, and the paths at which they did. */
export function difference(before, after, places = ["work", "index", "head"]) {
  const [lines, paths] = [[], []];
  for (const place of places) {
    for (const path of Object.keys({ ...before[place], ...after[place] })) {
      const changed = new Set(before[place][path]).symmetricDifference(new Set(after[place][path]));
      lines.push(...changed);
      if (changed.size) paths.push(path);
    }
  }
  return { lines, paths };
}

export function isClean({ work, index, head }, path) {
  return String(work[path]) === String(index[path]) && String(index[path]) === String(head[path]);
}
