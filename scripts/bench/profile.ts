/** Where the hook's time goes: whole processes that each do a little more than the last. @module */

import { bundle } from "../../lib/install/scripts.ts";
import { bash, type Bench, edit, fileName } from "./bench.ts";
import { compare } from "./timing.ts";

export async function benchProfile(bench: Bench): Promise<void> {
  const { ground } = bench;
  const root = await bench.repository("profile", 500);
  const testRun = bash("npm test 2>&1 | tail -20");
  const least = async (name: string) => {
    const code = await bundle(`scripts/bench/least/${name}.ts`, "--minify");
    const command = bench.inPlaceOfHook(name, code).replace(/ --cli \S+/, "");
    return () => bench.judge(root, testRun, "pass", command);
  };
  const rungs = {
    "a script that commits one row": await least("record"),
    "a script that also parses the command": await least("parse"),
    "the hook, loaded and given nothing": () => ground.must(ground.hookCommand, { stdin: "" }),
    "the hook, recording a plain read": () => bench.judge(root, bash("ls src"), "pass"),
    "the hook, judging an edit": () => bench.judge(root, edit(`${root}/${fileName(1)}`), "pass"),
    "the hook, judging a test run": () => bench.judge(root, testRun, "pass"),
  };
  for (const [title, run] of Object.entries(rungs)) {
    await compare(title, [{ name: "", run }, bench.empty], bench.rounds);
  }
}
