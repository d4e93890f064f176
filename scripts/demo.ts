/** Two agents meet in a temporary repository. The hook and the commands are the real ones, freshly installed. @module */

import { payload, Playground } from "./playground.ts";

using ground = await Playground.create();
const app = await ground.repository("app", [["login.ts", "// login\n"], ["search.ts", "// search\n"]]);

const shortened = (text: string) => text.replaceAll(`${ground.runtime}/bin/`, "").replaceAll(ground.home, "~");
const show = (text: string) => text.trim() && console.log(shortened(text.trimEnd()).replace(/^/gm, "      "));

function scene(title: string): void {
  console.log(`\n${title}`);
}

async function tell(agent: string, event: string, tool?: string, input?: object): Promise<string | undefined> {
  const answer = await ground.must(ground.hookCommand, { stdin: payload(agent, app, event, tool, input) });
  return JSON.parse(answer || "{}").hookSpecificOutput?.permissionDecisionReason;
}

/** Does what a client does: asks the hook, and runs the tool only if there is no objection. */
async function call(agent: string, tool: string, input: object, run: () => Promise<string> | string): Promise<string> {
  const refusal = await tell(agent, "PreToolUse", tool, input);
  const output = refusal ?? await run();
  if (!refusal) await tell(agent, "PostToolUse", tool, input);
  show(output);
  return output;
}

function write(agent: string, file_path: string): Promise<string> {
  console.log(`  ${agent} writes ${shortened(file_path)}`);
  return call(agent, "Write", { file_path }, () => (ground.write(file_path, `// ${agent}'s work\n`), ""));
}

function bash(agent: string, command: string): Promise<string> {
  console.log(`  ${agent}$ ${shortened(command)}`);
  const run = () => ground.must(command, { cwd: app, env: { CLAUDE_CODE_SESSION_ID: agent } });
  return call(agent, "Bash", { command }, run);
}

scene("1. Alone, Ada is not bothered. Her first write takes a lease.");
await write("ada", `${app}/login.ts`);

scene("2. Bo arrives while she works. He can read, but not write.");
await bash("bo", "cat login.ts");
await bash("bo", "git reset --hard");

scene("3. Ada's turn ends. Bo can write now, but her uncommitted work is still hers.");
await tell("ada", "Stop");
await write("bo", `${app}/search.ts`);
await bash("bo", "project-lock changes");
const refusal = await bash("bo", "git checkout .");

scene("4. Bo takes the way that he was shown, regrets it, and gets his work back.");
await bash("bo", refusal.split("\n").find((line) => line.startsWith(" "))!.trim());
await bash("bo", "project-lock rescue restore search.ts");
const both = await bash("bo", "cat login.ts search.ts");

if (both !== "// ada's work\n// bo's work\n") throw new Error("Work was lost");
scene("Nobody lost any work.");
