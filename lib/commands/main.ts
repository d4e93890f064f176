import { messageOf, ProjectLockError } from "../errors.ts";
import { print, printJson, warn } from "../output.ts";
import { quoted } from "../text.ts";
import { suggestion, usage } from "../usage.ts";
import { VERSION } from "../version.ts";
import { takeWarnings } from "../warnings.ts";
import type { Command } from "./command.ts";
import { commandHelp, overview } from "./help.ts";
import { parseInvocation } from "./parse.ts";
import { COMMANDS } from "./table.ts";

const SYNONYMS = new Map([["lock", "acquire"], ["unlock", "release"], ["status", "check"], ["ls", "list"]]);
const VERSION_WORDS = ["--version", "-V", "-v", "version"];

/** Runs one command line and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const [name, ...rest] = args[0] === "help" ? [...args.slice(1, 2), "--help"] : args;
  const options = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  let command: Command | undefined;
  try {
    if (VERSION_WORDS.includes(name)) {
      print(`project-lock ${VERSION}`);
      return 0;
    }
    if (name === undefined || isHelp(name)) {
      (name ? print : warn)(...await overview());
      return name ? 0 : 2;
    }
    if (!Object.hasOwn(COMMANDS, name)) {
      if (name.startsWith("-")) throw usage(`The command comes first, and then options such as ${quoted(name)}`);
      const hint = suggestion(SYNONYMS.get(name) ?? name, Object.keys(COMMANDS)) || ". See --help";
      throw usage(`Unknown command ${quoted(name)}${hint}`);
    }
    ({ command } = await COMMANDS[name]());
    if (!options.some(isHelp)) return await command.run(parseInvocation(command, rest));
    print(...commandHelp(name, command));
    return 0;
  } catch (error) {
    const { code, message, exitCode } = error instanceof ProjectLockError
      ? error
      : new ProjectLockError("failed", messageOf(error));
    if ([name, ...options].includes("--json")) printJson({ error: { code, message } });
    warn(`project-lock: ${message}`);
    return code === "usage" ? command?.usageExitCode ?? exitCode : exitCode;
  } finally {
    warn(...takeWarnings().map((warning) => `project-lock: ${warning}`));
  }
}

function isHelp(argument: string): boolean {
  return argument === "--help" || argument === "-h";
}
