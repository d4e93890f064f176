/** Runs an installed hook command, as its client would, on a write into a checkout that someone else holds. @module */

import { acquire } from "../api/locks.ts";
import { canonical, WINDOWS } from "../checkout/paths.ts";
import { SECOND } from "../duration.ts";
import { ifReadable } from "../files.ts";
import { REHEARSAL } from "../holds/log.ts";
import { isObject, type JsonObject } from "../json.ts";
import { quoted } from "../text.ts";
import type { Client } from "./clients.ts";
import { runProgram } from "./programs.ts";

const SHELLS = { sh: [WINDOWS ? "bash" : "/bin/sh", "-c"], powershell: ["powershell", "-NoProfile", "-Command"] };

/** Returns what went wrong, or nothing if the write was refused and the hook had no trouble to report. */
export async function tryHook(client: Client, command: string): Promise<string | undefined> {
  const cwd = canonical(Deno.makeTempDirSync({ prefix: `${REHEARSAL}-` }));
  try {
    Deno.mkdirSync(`${cwd}/.git`);
    Deno.writeTextFileSync(`${cwd}/.git/HEAD`, "ref: refs/heads/main\n");
    await using _lock = await acquire(cwd, { reason: "doctor", duration: "1m", session: `${REHEARSAL}-holder` });
    const input = JSON.stringify(client.sample({ session: REHEARSAL, cwd, path: `${cwd}/sample.txt` }));
    const signal = AbortSignal.timeout(10 * SECOND);
    const { code, stdout, stderr } = await runProgram([...SHELLS[client.shell], command], { cwd, input, signal });
    if (code !== 0) return `the hook ${signal.aborted ? "timed out" : `ended with status ${code}`}: ${quoted(stderr)}`;
    const answer = Object.assign({}, ...stdout.split("\n").map(objectIn));
    const trouble = answer.systemMessage ?? answer.fault ?? answer.message;
    if (!client.refuses(answer)) {
      return `a conflicting write was let through${stdout && `: ${quoted(String(trouble ?? stdout))}`}`;
    }
    return trouble ? `the hook reported ${quoted(String(trouble))}` : undefined;
  } finally {
    Deno.removeSync(cwd, { recursive: true });
  }
}

/** Clients take any other line for consent. */
function objectIn(line: string): JsonObject {
  const answer = ifReadable(() => JSON.parse(line));
  return isObject(answer) ? answer : {};
}
