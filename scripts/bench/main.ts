/**
 * Times whole processes and prints medians and ratios.
 *
 * Usage: deno task bench [GROUP…] [--rounds N] [--hook NAME=COMMAND]… [--cli COMMAND]
 *
 * `--hook` names a peer that reads a Claude Code payload, and `--cli` one that takes the lock commands' arguments.
 * Task locks have a benchmark of their own, `tasks.ts`.
 *
 * @module
 */

import { parseArgs } from "node:util";
import { Playground } from "../playground.ts";
import { Bench } from "./bench.ts";
import { benchLocks, benchOthers } from "./commands.ts";
import { benchHook } from "./hook.ts";
import { benchProfile } from "./profile.ts";
import { benchCrowd, benchHeap, benchPayloads, benchStore, benchTree } from "./scale.ts";

const GROUPS: Record<string, (bench: Bench) => Promise<void>> = {
  hook: benchHook,
  profile: benchProfile,
  payloads: benchPayloads,
  store: benchStore,
  tree: benchTree,
  heap: benchHeap,
  crowd: benchCrowd,
  locks: benchLocks,
  others: benchOthers,
};

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "41" },
    hook: { type: "string", multiple: true, default: [] },
    cli: { type: "string" },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`No group is called ${unknown}. There are: ${Object.keys(GROUPS).join(", ")}`);
const peers = values.hook.map((peer) => ({ name: peer.split("=")[0], command: peer.slice(peer.indexOf("=") + 1) }));

for (const name of positionals.length ? positionals : Object.keys(GROUPS)) {
  console.log(`\n# ${name}`);
  using ground = await Playground.create();
  await GROUPS[name](new Bench(ground, Number(values.rounds), peers, values.cli));
}
