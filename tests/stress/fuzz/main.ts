/** `main.ts SEED RUNS [PARSER…]`: fuzzes in this process, and prints a line for each input that went wrong. @module */

import { cpuUsage, resourceUsage } from "node:process";
import { random } from "../../checkout/status_support.ts";
import { World } from "../../support/world.ts";
import { PARSERS } from "./parsers.ts";

const MOST_CPU_SECONDS = 2;
const MOST_MEGABYTES = 768;

const [seed, runs, ...named] = Deno.args;
for (const name of named.length ? named : Object.keys(PARSERS)) {
  using world = new World();
  Deno.chdir(world.repository());
  for (const [variable, value] of Object.entries(world.env)) Deno.env.set(variable, value);
  const feed = await PARSERS[name](world);
  for (let run = 0, input; run < runs; run++) {
    const start = cpuUsage();
    // The last line on stderr names the input that hangs.
    console.error(`${name}, run ${run}`);
    try {
      await feed(random(seed * 1e6 + run), (made) => input = made);
      if (cpuUsage(start).user > MOST_CPU_SECONDS * 1e6) throw new Error("It took too long");
      if (resourceUsage().maxRSS > MOST_MEGABYTES << 10) throw new Error("It took too much memory");
    } catch (error) {
      const text = typeof input === "string" ? input : new TextDecoder().decode(input);
      const shown = JSON.stringify(text.replace(/(.{1,8}?)\1{20,}/gs, "$1$1…").slice(0, 800));
      console.log(`${name}, run ${run}: ${error.stack.slice(0, 500)}\n${shown}`);
      break;
    }
  }
  Deno.chdir("/");
}
