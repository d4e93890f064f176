/** Asks Git and the scan the same question, and makes seeded repositories to ask it in. @module */

import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { compareWithIndex } from "../../lib/checkout/status/file.ts";
import { scanChanges } from "../../lib/checkout/status/scan.ts";
import { lstat } from "../../lib/files.ts";

export const envOf = (world) => (name) => world.env[name];

export const scan = (world, root, options) => scanChanges(checkoutAt(root), { env: envOf(world), ...options });

export const summary = (changes) => Object.fromEntries(changes.map(({ path, layers }) => [path, layers.join(" ")]));

export const compare = async (root, path) =>
  (await compareWithIndex(checkoutAt(root), path, lstat(`${root}/${path}`))).state;

/** Git's answer as `{ path: { layers, staged } }`. It must not refresh the index, or the scan would have it easy. */
function gitStatus(world, root, untracked) {
  const shown = untracked ? ["-uall", "--ignored=matching"] : ["-uno"];
  const output = world.git(root, "--no-optional-locks", "status", "--porcelain=v2", "-z", "--no-renames", ...shown);
  const changes = {};
  for (const record of output.split("\0").filter(Boolean)) {
    const fields = record.split(" ");
    const [kind, state] = fields;
    const path = fields.slice({ "1": 8, u: 10 }[kind] ?? 1).join(" ");
    if (kind === "!" && path.endsWith("/")) continue;
    const change = changes[path.replace(/\/$/, "")] ??= { layers: [] };
    const named = { u: ["staged", "unstaged"], "?": ["untracked"], "!": ["ignored"] }[kind];
    change.layers.push(...named ?? ["staged", "unstaged"].filter((_, side) => state[side] !== "."));
    if (kind === "1" && !".D".includes(state[0])) change.staged = { oid: fields[7], mode: parseInt(fields[4], 8) };
  }
  return changes;
}

/** Checks the scan against Git, and returns its summary. */
export async function agreeWithGit(world, root, { untracked = true, message = "" } = {}) {
  const changes = await scan(world, root, { untracked, ignored: untracked });
  const actual = changes.map(({ path, layers, staged }) => [path, { layers, ...(staged && { staged }) }]);
  assert.deepEqual({ message, ...Object.fromEntries(actual) }, { message, ...gitStatus(world, root, untracked) });
  return summary(changes);
}

/** Dates the files back and lets Git note it, so that stat data is trusted as it is in a repository at rest. */
export function settle(world, root) {
  for (const path of world.git(root, "ls-files", "-z").split("\0")) {
    if (lstat(`${root}/${path}`)?.isFile) Deno.utimeSync(`${root}/${path}`, 1e9 + 0.5, 1e9 + 0.5);
  }
  world.git(root, "status");
}

/** A seeded generator: `below(n)` is a whole number, `pick(list)` an item. */
export function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => Math.floor(((state = Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32 * limit);
  return { below, pick: (list) => list[below(list.length)] };
}

/** How many seeds a generated test tries. Set STATUS_SEEDS for a longer search. */
export const seeds = (usual) => Array(Number(Deno.env.get("STATUS_SEEDS") ?? usual)).keys();

const initUsage = new Deno.Command("git", { args: ["init", "-h"] }).outputSync().stdout;
export const GIT_HAS_REFTABLES = new TextDecoder().decode(initUsage).includes("ref-format");
