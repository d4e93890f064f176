/** The hook on large inputs, and under contention. @module */

import { claimLease } from "../../lib/holds/leases.ts";
import { writeLog } from "../../lib/holds/log.ts";
import { hearFrom } from "../../lib/holds/sessions.ts";
import { openStore } from "../../lib/holds/store.ts";
import { payload } from "../playground.ts";
import { bash, type Bench, edit, fileName, SESSION } from "./bench.ts";
import { compare } from "./timing.ts";

export async function benchPayloads(bench: Bench): Promise<void> {
  const root = await bench.repository("payloads", 10);
  const text = (bytes: number) => 'const line = "it\'s $HOME `here`";\n'.repeat(bytes / 34);
  const calls = {
    "5 MB Write payload": { tool: "Write", input: { file_path: `${root}/big.ts`, content: text(5e6) } },
    "1 MB here-document": bash(`cat > big.ts <<'EOF'\n${text(1e6)}EOF`),
  };
  for (const [title, { tool, input }] of Object.entries(calls)) {
    const file = bench.ground.write("payload.json", payload(SESSION, root, "PreToolUse", tool, input));
    const command = `exec < '${file}'; ${bench.ground.hookCommand}`;
    await compare(
      title,
      [{ name: "", run: () => bench.judge(root, bash(""), "pass", command) }, bench.empty],
      bench.rounds,
    );
    const { stderr } = await bench.ground.run(["env", "time", "-f", "%M", "sh", "-c", command]);
    console.log(`  peak memory ${Number(stderr) ? `${Math.round(Number(stderr) / 1024)} MB` : "needs GNU time"}`);
  }
}

export async function benchStore(bench: Bench): Promise<void> {
  const { ground } = bench;
  const root = await bench.repository("store", 100);
  const crowded = `${ground.home}/crowded`;
  Deno.env.set("PROJECT_LOCK_STATE_DIR", crowded);
  const { acquire } = await import("../../mod.ts");
  for (let number = 0; number < 500; number++) {
    await acquire(ground.write(`locks/${number}/file`, ""), {
      reason: "bench",
      duration: "1h",
      session: `holder-${number}`,
    });
  }
  using store = openStore(crowded);
  store.transaction(() => {
    for (let number = 0; number < 500; number++) {
      hearFrom(store, { session: `agent-${number}` }, { client: "claude", late: false }, Date.now());
      claimLease(store, `${ground.home}/leases/${number}`, `agent-${number}`, Date.now());
    }
    for (let number = 0; number < 100_000; number++) {
      writeLog(store, "refuse", root, `agent-${number % 500}`, "Edit x: in use");
    }
  });
  const command = ground.hookCommand.replaceAll(ground.state, crowded);
  for (
    const [title, call] of Object.entries({ edit: edit(`${root}/${fileName(1)}`), "rm -r": bash("rm -rf src/part2") })
  ) {
    await compare(`${title}, 1,000 holds and 100,000 log rows`, [
      { name: "", run: () => bench.judge(root, call, "pass", command) },
      { name: "empty store", run: () => bench.judge(root, call, "pass") },
    ], bench.rounds);
  }
}

export async function benchTree(bench: Bench): Promise<void> {
  const [tiny, large] = [await bench.repository("tiny", 10), await bench.repository("large", 50_000)];
  const editIn = (root: string) => ({
    name: "10 files",
    run: () => bench.judge(root, edit(`${root}/${fileName(7)}`), "pass"),
  });
  await compare("edit among 50,000 files", [editIn(large), editIn(tiny)], bench.rounds);

  for (let number = 0; number < 5; number++) bench.ground.write(`large/${fileName(number * 9_973)}`, "the person's\n");
  bench.ground.write("large/notes.txt", "the person's\n");
  const status = { name: "git status", run: () => bench.ground.must("exec git status", { cwd: large }) };
  for (const command of ["git checkout .", "git reset --hard", "git clean -fd", "git reset --hard && git clean -fd"]) {
    const ours = { name: "", run: () => bench.judge(large, bash(command), "ask") };
    await compare(
      `${command}, 50,000 files`.replace("git reset --hard && git", "reset and"),
      [ours, status],
      Math.min(bench.rounds, 15),
    );
  }
  await compare("UserPromptSubmit, 50,000 files", [
    { name: "", run: () => bench.send(large, "UserPromptSubmit") },
    status,
  ], 5);
}

export async function benchHeap(bench: Bench): Promise<void> {
  for (const size of [5_000, 50_000]) {
    const root = await bench.repository(`heap-${size}`, 10);
    for (let number = 0; number < size; number++) {
      bench.ground.write(`${root}/out/${fileName(number)}`, `// ${number}\n`);
    }
    const ours = {
      name: "",
      // Files that the store knows already would be the easy case.
      prepare: () => bench.ground.must(`rm -f '${bench.ground.state}'/*.sqlite3*`),
      run: () => bench.judge(root, bash("git clean -fd"), "ask"),
    };
    const status = { name: "git status -uall", run: () => bench.ground.must("exec git status -uall", { cwd: root }) };
    await compare(`git clean -fd, ${size} new files`, [ours, status], 3);
  }
}

export async function benchCrowd({ ground, rounds }: Bench): Promise<void> {
  const agents = await Promise.all(
    Array.from({ length: 16 }, (_, number) => ground.repository(`crowd-${number}`, [["a", ""]])),
  );
  const answers = await Promise.all(agents.map(async (root) => {
    const said = [];
    for (let round = 0; round < rounds; round++) {
      for (const event of ["PreToolUse", "PostToolUse"]) {
        const stdin = payload(root, root, event, "Write", { file_path: `${root}/a` });
        const { stdout, stderr } = await ground.run(ground.hookCommand, { stdin });
        said.push(stdout + stderr);
        if (event === "PreToolUse") ground.write(`${root}/a`, `${round}`);
      }
    }
    return said;
  }));
  const troubles = answers.flat().filter(Boolean);
  console.log(`16 agents at once: ${answers.flat().length} calls, ${troubles.length} not silent`, ...new Set(troubles));
}
