/**
 * Times task locks against a peer, over `git daemon` on loopback with latency added to each connection.
 *
 * Usage: deno run -A scripts/bench/tasks.ts [--latency MS] [--runs N] [--rounds N] [-- PEER COMMAND…]
 *
 * The peer takes the arguments of `ait lock` and must act on the current directory.
 *
 * @module
 */

import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Daemon } from "../../tests/tasks/daemon.ts";

const CROWD = 12;

const { values, positionals: peer } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    latency: { type: "string", default: "300" },
    runs: { type: "string", default: "11" },
    rounds: { type: "string", default: "4" },
  },
});
const cli = fileURLToPath(new URL("../../cli.ts", import.meta.url));
const home = Deno.makeTempDirSync({ prefix: "project-lock-bench-" });
const env = {
  ...Deno.env.toObject(),
  GIT_CONFIG_GLOBAL: `${home}/.gitconfig`,
  GIT_CONFIG_NOSYSTEM: "1",
  PROJECT_LOCK_STATE_DIR: `${home}/state`,
};

async function succeeds(cwd: string, [program, ...args]: string[]): Promise<boolean> {
  return (await new Deno.Command(program, { args, cwd, env }).output()).success;
}

async function must(cwd: string, ...command: string[]): Promise<void> {
  if (!await succeeds(cwd, command)) throw new Error(`Failed: ${command.join(" ")}`);
}

/** A tool with a remote and clones of its own. */
async function prepare(name: string, command: string[], daemon: Daemon) {
  await must(home, "git", "init", "--bare", `${name}.git`);
  const clones = Array.from({ length: CROWD }, (_, index) => `${home}/${name}-${index}`);
  for (const clone of clones) {
    await must(home, "git", "clone", `${daemon.url}/${name}.git`, clone);
    if (clone === clones[0]) await must(clone, ...command, "--init");
  }
  let id = 0;
  const lock = (clone: string) => succeeds(clone, [...command, String(++id), "--email", `${id}@example.invalid`]);
  await lock(clones[0]);
  return { name, clones, lock, times: [] as number[], connections: 0, failures: 0 };
}

try {
  Deno.writeTextFileSync(`${home}/.gitconfig`, "[user]\nname = Bench\nemail = bench@example.invalid\n");
  await using daemon = new Daemon(home, env);
  const tools = [await prepare("project-lock", [Deno.execPath(), "run", "-A", cli, "task"], daemon)];
  if (peer.length) tools.push(await prepare("peer", peer, daemon));
  daemon.latency = Number(values.latency);

  for (let run = 0; run < Number(values.runs); run++) {
    for (const tool of tools) {
      daemon.connections = [];
      const start = performance.now();
      if (!await tool.lock(tool.clones[0])) throw new Error(`${tool.name} failed an uncontended lock`);
      tool.times.push(performance.now() - start);
      tool.connections += daemon.connections.length;
    }
  }
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const tool of tools) {
      tool.failures += (await Promise.all(tool.clones.map(tool.lock))).filter((ok) => !ok).length;
    }
  }

  console.table(Object.fromEntries(tools.map(({ name, times, connections, failures }) => [name, {
    "uncontended lock, median ms": Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]),
    "connections each": connections / times.length,
    [`failures, ${CROWD} clones at once`]: `${failures} of ${CROWD * Number(values.rounds)}`,
  }])));
} finally {
  Deno.removeSync(home, { recursive: true });
}
