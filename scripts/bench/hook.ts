/** The hook on everyday calls. @module */

import { pause } from "../../lib/pause.ts";
import { bash, type Bench, type Call, edit, fileName, SESSION } from "./bench.ts";
import { compare, type Contender } from "./timing.ts";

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
  { title: "shell read that needs the parser", call: () => bash("for f in $(ls src/part1); do wc -l src/*/$f; done") },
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

  await benchBothHooks(bench, bench.peersOn(locked, () => edit(`${locked}/${fileName(0)}`)));
  for (const event of ["SessionStart", "UserPromptSubmit", "Stop"]) {
    await compare(event, [{ name: "", run: () => bench.send(own, event) }, bench.empty], bench.rounds);
  }
}

/** Gemini and Copilot run the command after a call through Bash, and wait for it too. */
async function benchBothHooks(bench: Bench, peers: Contender[]): Promise<void> {
  const { ground } = bench;
  const cwd = await bench.repository("both", 500);
  await ground.must("project-lock install gemini");
  const { BeforeTool, AfterTool } = JSON.parse(Deno.readTextFileSync(`${ground.home}/.gemini/settings.json`)).hooks;
  const [file_path, command] = [fileName(0), "npm test 2>&1 | tail -20"];
  for (const [tool_name, tool_input] of Object.entries({ replace: { file_path }, run_shell_command: { command } })) {
    const send = async ([{ hooks }]: { hooks: { command: string }[] }[]) => {
      const stdin = JSON.stringify({ session_id: SESSION, cwd, timestamp: new Date(), tool_name, tool_input });
      const answer = await ground.must(["bash", "-c", hooks[0].command], { cwd, stdin });
      if (answer) throw new Error(`Expected the hook to be silent: ${answer}`);
    };
    const run = async (round: number) => {
      await send(BeforeTool);
      ground.write(`${cwd}/${file_path}`, `// ${round}\n`.repeat(600));
      await send(AfterTool);
    };
    // The detached hook must be over before a peer is timed.
    const rested = peers.map((peer) => ({ ...peer, prepare: () => pause(100) }));
    await compare(
      `Gemini's ${tool_name}, before and after`,
      [{ name: "", prepare: () => pause(100), run }, ...rested],
      bench.rounds,
    );
  }
}
