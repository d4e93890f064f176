/** Completion scripts, written from the command table. @module */

import { shellWord } from "../text.ts";
import type { Command, Option } from "./command.ts";

type Commands = readonly (readonly [string, Command])[];

export const SCRIPTS: Readonly<Record<string, (commands: Commands) => string>> = { bash, zsh, fish };

const optionsOf = ({ options }: Command): [string, Option][] =>
  Object.entries({ ...options, help: { about: "Show options and examples" } });
const needsValue = ({ value, optional }: Option) => Boolean(value && !optional);
const isPath = (placeholder = "") => placeholder.includes("PATH");

function bash(commands: Commands): string {
  const offer = (words: readonly string[] = [], paths = false) =>
    `words='${words.join(" ")}'${paths ? " paths=1" : ""}`;
  const values = commands.flatMap(([name, command]) =>
    optionsOf(command).filter(([, option]) => needsValue(option)).map(([flag, { choices, value }]) =>
      `    "${name} --${flag} "*) ${offer(choices, isPath(value))} ;;`
    )
  );
  const rest = commands.flatMap(([name, command]) => [
    `    "${name} "*" -") ${offer(optionsOf(command).map(([flag]) => `--${flag}`))} ;;`,
    `    "${name} "*) ${offer(command.words, isPath(command.operands))} ;;`,
  ]);
  return `_project_lock() {
  local word=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} words= paths= IFS=$' \\n'
  if ((COMP_CWORD == 1)); then
    ${offer([...commands.map(([name]) => name), "--help", "--version"])}
  elif [[ $previous == -- ]]; then
    COMPREPLY=($(compgen -c -- "$word"))
    return
  else case "\${COMP_WORDS[1]} $previous \${word:0:1}" in
${[...values, ...rest].join("\n")}
  esac; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  if [[ $paths ]]; then
    compopt -o filenames 2>/dev/null
    IFS=$'\\n'
    COMPREPLY+=($(compgen -f -- "$word"))
  fi
}
complete -F _project_lock project-lock
`;
}

function zsh(commands: Commands): string {
  const action = (words: readonly string[] | undefined, placeholder?: string) =>
    words ? `(${words.join(" ")})` : isPath(placeholder) ? "_files" : " ";
  const optionSpec = ([flag, option]: [string, Option]) => {
    const { about, value, choices, multiple } = option;
    const label = `[${about.replace(/[\\[\]:]/g, "\\$&")}]`;
    return `${multiple ? "*" : ""}--${flag}${
      needsValue(option) ? `=${label}:${value}:${action(choices, value)}` : label
    }`;
  };
  const cases = commands.map(([name, command]) => {
    const specs = [...optionsOf(command).map(optionSpec), `*:argument:${action(command.words, command.operands)}`];
    return `    ${name}) _arguments ${specs.map(shellWord).join(" \\\n      ")} ;;`;
  });
  return `#compdef project-lock
_project-lock() {
  local -a subcommands=(
${commands.map(([name, { summary }]) => `    ${shellWord(`${name}:${summary}`)}`).join("\n")}
  )
  if ((CURRENT == 2)); then
    _describe command subcommands
    return
  fi
  local cut=\${words[(i)--]}
  ((cut < CURRENT)) || cut=1
  shift $cut words
  ((CURRENT -= cut))
  if ((cut > 1)); then
    _normal
    return
  fi
  case $words[1] in
${cases.join("\n")}
  esac
}
if [[ $funcstack[1] == _project-lock ]]; then _project-lock "$@"; else compdef _project-lock project-lock; fi
`;
}

function fish(commands: Commands): string {
  const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const offer = (words?: readonly string[], placeholder?: string) =>
    words ? ` -a ${quote(words.join(" "))}` : isPath(placeholder) ? " -F" : "";
  const rules = commands.flatMap(([name, command]) => {
    const inside = `-n '__project_lock_in ${name}'`;
    const operands = offer(command.words, command.operands);
    return [
      `-n __fish_use_subcommand -a ${name} -d ${quote(command.summary)}`,
      ...operands ? [inside + operands] : [],
      ...optionsOf(command).map(([flag, option]) => {
        const value = needsValue(option)
          ? ` ${isPath(option.value) ? "-r" : "-x"}${offer(option.choices, option.value)}`
          : "";
        return `${inside} -l ${flag}${value} -d ${quote(option.about)}`;
      }),
    ];
  });
  return `function __project_lock_in
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
${["-f", ...rules].map((rule) => `complete -c project-lock ${rule}`).join("\n")}
`;
}
