/** The command line, from the installed bundle, and the library. @module */

import * as library from "../../mod.ts";
import { bash, type Bench, fileName, SESSION } from "./bench.ts";
import { compare, type Contender } from "./timing.ts";

const TERMS = "--reason bench --duration 1h";
const LOCK_ID = `"$(sed -n 's/.*"lock_id": "\\(.*\\)".*/\\1/p' .agent-lock/owner.json)"`;

export async function benchLocks(bench: Bench): Promise<void> {
  const { ground, peerCli, rounds } = bench;
  const cwd = await bench.repository("locks", 500);
  const tools = Object.entries({ "": "project-lock", ...peerCli && { peer: peerCli } });
  let id = "";
  const free = () => ground.run("project-lock release --force --reason bench --expect-lock-id " + LOCK_ID, { cwd });
  const hold = async () => {
    await free();
    id = JSON.parse(await ground.must(`project-lock acquire ${TERMS} --json`, { cwd })).lock_id;
  };
  const race = (title: string, args: () => string, code: number, prepare?: () => unknown, count = rounds) => {
    const contenders = tools.map(([name, program]): Contender => ({
      name,
      prepare,
      async run() {
        const outcome = await ground.run(`exec ${program} ${args()}`, { cwd });
        if (outcome.code !== code) throw new Error(`${program} ${args()}: ${outcome.stdout}${outcome.stderr}`);
      },
    }));
    return compare(title, contenders, count);
  };

  await race("check, free", () => "check .", 0);
  await race("acquire", () => `acquire . ${TERMS}`, 0, free);
  await race("check, held", () => "check .", 3);
  await race("renew", () => `renew . --lock-id ${id} --duration 1h`, 0, hold);
  await race("release", () => `release . --lock-id ${id}`, 0, hold);
  await bench.judge(cwd, bash(`echo x > ${fileName(0)}`), "pass");
  ground.write(`${cwd}/${fileName(0)}`, "x\n");
  await bench.send(cwd, "Stop");
  await race("check, with changes to attribute", () => "check .", 0);

  Deno.env.set("PROJECT_LOCK_STATE_DIR", ground.state);
  for (let number = 0; number < 1000; number++) {
    await library.acquire(ground.write(`many/${number}/file`, ""), {
      reason: "bench",
      duration: "1h",
      session: "holder",
    });
    if (number === 99) await race("list, 100 locks", () => "list", 0, undefined, 5);
  }
  await race("list, 1,000 locks", () => "list", 0, undefined, 2);
  Deno.removeSync(`${ground.home}/many`, { recursive: true });
  await library.list();
}

/** Each on a checkout with some changes, and on one ten times as large with ten times as many. */
export async function benchOthers(bench: Bench): Promise<void> {
  const { ground } = bench;
  const rounds = Math.min(bench.rounds, 9);
  const roots = [await bench.repository("ten-times", 5_000), await bench.repository("small", 500)];
  for (const [position, root] of roots.entries()) {
    for (let number = 0; number < (position ? 20 : 200); number++) {
      ground.write(`${root}/${fileName(number)}`, `${number}\n`);
    }
    await bench.judge(root, bash("git checkout ."), "ask");
  }
  const both = (title: string, run: (root: string, round: number) => unknown) =>
    compare(
      `${title}, 5,000 files`,
      roots.map((root) => ({ name: "500 files", run: (round) => run(root, round) })),
      rounds,
    );
  await bench.send(roots[0], "Stop");

  const lines = [
    "changes",
    "explain 'git checkout .'",
    "rescue list",
    `rescue restore ${fileName(1)}`,
    "log",
    "preflight",
  ];
  for (const line of [...lines, "run -- true", "worktree", "doctor", "install claude", "--help"]) {
    await both(line.replace(fileName(1), "FILE"), (cwd) => ground.must(`exec project-lock ${line}`, { cwd }));
  }
  await both(
    "adopt",
    (cwd, round) => ground.must(`exec project-lock adopt . ${round % 2 ? "" : "--session x"}`, { cwd }),
  );

  Deno.env.set("PROJECT_LOCK_STATE_DIR", ground.state);
  await both("library check", (root) => library.check(root));
  await both("library changes", (root) => library.changes(root));
  await both("library acquire and release", async (root) => {
    await using _lock = await library.acquire(root, { reason: "bench", duration: "1h", session: SESSION });
  });
}
