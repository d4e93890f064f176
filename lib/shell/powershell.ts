/**
 * PowerShell is not interpreted. A line of plain commands is split up, so that readers, Git and our own commands
 * are judged for what they are; anything else gets the cautious answer.
 *
 * @module
 */

import { invoke } from "./bash/command.ts";
import { Call } from "./call.ts";
import { assumeTheWorst } from "./cautious.ts";
import { UNKNOWN } from "./gaps.ts";
import { isDeclaredReadOnly } from "./programs/dispatch.ts";
import type { Shell } from "./shell.ts";
import { Input } from "./streams.ts";
import { isAmong } from "./text.ts";

const READING_VERBS = /^(get|test|select|where|sort|measure|format|compare|resolve|split|join|group|convert\w*)-/;
const READERS = "write-host write-output out-string out-null out-host foreach-object start-sleep import-csv % ? " +
  "ls dir gci cat gc type pwd gl echo sls select where sort measure foreach ft fl gi gcm findstr rg tree whoami";
const JUDGED = /^(git|gh|npx|deno|(.*\/)?project-lock)(\.exe|\.cmd)?$/;
const TOKEN = /\d?>&\d|[\d*]?>\s*\$null|[;|&\n{}()]|(?:'[^']*'|"[^"]*"|[^\s;|&{}()'">])+|\S/g;

export function followPowerShell(source: string, shell: Shell): void {
  const start = shell.fork(), commands: string[][] = [[]];
  let isPlain = true;
  for (const [token] of source.matchAll(TOKEN)) {
    shell.budget.spend(10);
    // A method call, a redirection and a subexpression in a string can all write.
    const isMethod = token === "(" && /\.\w+$|::/.test(commands.at(-1)!.at(-1)?.slice(-100) ?? "");
    if (isMethod || /^[>'"]$/.test(token) || (token[0] !== "'" && token.includes("$("))) isPlain = false;
    if (";|&\n{}()".includes(token)) commands.push([]);
    else if (!/^[\d*]?>./.test(token)) commands.at(-1)!.push(token);
  }
  for (const words of commands) if (!follow(words, shell)) isPlain = false;
  if (isPlain) return;
  assumeTheWorst(source, start);
  if (shell.cwd !== start.cwd) assumeTheWorst(source, shell);
}

/** Whether the command was understood. */
function follow(tokens: readonly string[], shell: Shell): boolean {
  if (tokens[0]?.startsWith("$")) return tokens[1] !== "=" ? !tokens[0].includes("=") : follow(tokens.slice(2), shell);
  if (!tokens.length || /^(-|#|\.\w+$)/.test(tokens[0])) return true;
  const words = tokens.map((token) => valueOf(token, shell)), name = words[0].toLowerCase().replaceAll("\\", "/");
  const callOf = (words: string[]) => new Call(words, shell, { input: new Input() });
  const run = (...words: string[]) => invoke(callOf(words));
  if (isAmong(name, "cd sl chdir set-location push-location pushd")) {
    run("cd", ...words.slice(1).filter((word) => word[0] !== "-").map((word) => word.replaceAll("\\", "/")));
  } else if (JUDGED.test(name)) run(name, ...words.slice(1).map((word) => word.replace(/(?<=[\w.:])\\/g, "/")));
  else return isDeclaredReadOnly(callOf(words)) || READING_VERBS.test(name) || isAmong(name, READERS);
  return true;
}

function valueOf(token: string, shell: Shell): string {
  if (token[0] === "'") return token.slice(1, -1).replaceAll("''", "'");
  return token.replaceAll('"', "").replace(/^~|\$(?:env:)?(\w+)/gi, (_, name) => shell.get(name ?? "HOME") ?? UNKNOWN);
}
