/** The hook on everyday calls. @module */

import { bash, type Bench, type Call, edit, fileName, SESSION } from "./bench.ts";
import { compare } from "./timing.ts";

interface Case {
  readonly title: string;
  readonly refused?: boolean;
  call(root: string, round: number): Call;
  /** The file that the call changes. */
  changes?(round: number): string;
}

const editing = (title: string, changes: (round: number) => string): Case => (
  { title, changes, call: (root, round) => edit(`${root}/${changes(round)}`) }
);

const CASES: readonly Case[] = [
  editing("edit of a committed file", (round) => fileName(round % 300 + 1)),
  editing("edit of a changed file, saved first", () => fileName(0)),
  editing("edit of a new file, saved first", () => "src/new.ts"),
  { title: "shell read", call: () => bash("git log --oneline -5 | cat; grep -rn answer src | head -20") },
  { title: "shell test run", call: () => bash("npm test 2>&1 | tail -20") },
  { title: "shell write", call: () => bash(`cd src && sed -i 's/a/b/' ../${fileName(400)} && echo done > ../out.log`) },
  { title: "edit, refused", refused: true, call: (root) => edit(`${root}/${fileName(0)}`) },
  { title: "shell, refused", refused: true, call: () => bash("git reset --hard && npm install") },
];

export async function benchHook(bench: Bench): Promise<void> {
  const [own, held, locked] = await Promise.all(["own", "held", "locked"].map((name) => bench.repository(name, 500)));
  await bench.lock(held, "other");
  // The replaced hook allows an edit only under the caller's lock.
  await bench.lock(locked, SESSION);

  for (const { title, refused, call, changes } of CASES) {
    const root = refused ? held : own;
    const finish = async (round: number) => {
      if (changes) bench.ground.write(`${root}/${changes(round)}`, `// ${round}\n`.repeat(600));
      await bench.send(root, "PostToolUse", call(root, round));
    };
    const ours = {
      name: title,
      prepare: (round: number) => round && !refused && finish(round - 1),
      run: (round: number) => bench.judge(root, call(root, round), refused ? "deny" : "pass"),
    };
    const theirs = refused ? held : locked;
    await compare(title, [ours, bench.empty, ...bench.peersOn(theirs, (round) => call(theirs, round))], bench.rounds);
    await bench.ground.must("git checkout -q .", { cwd: own });
  }

  const call = edit(`${own}/${fileName(0)}`);
  const both = async (round: number) => {
    await bench.judge(own, call, "pass");
    bench.ground.write(`${own}/${fileName(0)}`, `// ${round}\n`.repeat(600));
    await bench.send(own, "PostToolUse", call);
  };
  const peers = bench.peersOn(locked, () => edit(`${locked}/${fileName(0)}`));
  await compare("edit, before and after (where both wait)", [{ name: "", run: both }, ...peers], bench.rounds);
  for (const event of ["SessionStart", "UserPromptSubmit", "Stop"]) {
    await compare(event, [{ name: "", run: () => bench.send(own, event) }, bench.empty], bench.rounds);
  }
}
