import { printRaw } from "../output.ts";
import { usage } from "../usage.ts";
import type { Command } from "./command.ts";
import { SCRIPTS } from "./completion_scripts.ts";
import { allCommands } from "./help.ts";

export const command: Command = {
  summary: "Print a completion script for bash, zsh or fish",
  operands: "SHELL",
  words: Object.keys(SCRIPTS),
  options: {},
  examples: [
    "completions bash > ~/.local/share/bash-completion/completions/project-lock",
    'completions zsh > "${fpath[1]}/_project-lock"',
    "completions fish > ~/.config/fish/completions/project-lock.fish",
  ],
  async run({ operands: [shell] }) {
    if (!Object.hasOwn(SCRIPTS, shell)) throw usage(`Name a shell: ${Object.keys(SCRIPTS).join(", ")}`);
    printRaw(SCRIPTS[shell](await allCommands()));
    return 0;
  },
};
