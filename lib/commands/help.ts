import type { Command, Option } from "./command.ts";
import { layOut } from "./display/columns.ts";
import { COMMANDS } from "./table.ts";

export function allCommands(): Promise<[string, Command][]> {
  return Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => [name, (await load()).command]));
}

export async function overview(): Promise<string[]> {
  return [
    "Keeps parallel coding agents and people from destroying each other's work in a Git repository.",
    "",
    "Usage: project-lock COMMAND [OPTIONS]",
    "",
    "Commands:",
    ...indented((await allCommands()).map(([name, { summary }]) => [name, summary])),
    "",
    "Start with `project-lock install`. For options and examples: `project-lock COMMAND --help`.",
  ];
}

export function commandHelp(name: string, { summary, operands, options, examples }: Command): string[] {
  const rows = Object.entries(options).map(([flag, option]) => [spelling(flag, option), option.about]);
  return [
    summary,
    "",
    `Usage: project-lock ${name} ${rows.length ? "[OPTIONS] " : ""}${operands}`.trimEnd(),
    ...(rows.length ? ["", "Options:", ...indented(rows)] : []),
    "",
    "Examples:",
    ...examples.map((example) => `  project-lock ${example}`),
  ];
}

function spelling(flag: string, { value, optional, choices }: Option): string {
  if (!value) return `--${flag}`;
  return `--${flag} ${optional ? `[${value}]` : choices?.join("|") ?? value}`;
}

function indented(rows: string[][]): string[] {
  return layOut(rows).map((line) => `  ${line}`);
}
