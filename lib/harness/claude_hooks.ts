import { childOf, homeDirectory, processEnvironment as env } from "../checkout/paths.ts";
import { readText } from "../files.ts";

interface Group {
  readonly matcher?: string;
  readonly hooks: readonly { readonly command?: string }[];
}

/** Whether the user has Claude Code run a hook of their own after this tool. It is usually a formatter. */
export function hasOtherHookAfter(tool: string, project: string): boolean {
  const user = env("CLAUDE_CONFIG_DIR") ?? childOf(homeDirectory() ?? "/", ".claude");
  const files = [`${user}/settings.json`, `${project}/.claude/settings.json`, `${project}/.claude/settings.local.json`];
  return files.some((file) => {
    try {
      const groups: Group[] = JSON.parse(readText(file) ?? "{}").hooks?.PostToolUse ?? [];
      return groups.some(({ matcher, hooks }) =>
        matcher && new RegExp(`^(?:${matcher.replace(/^\*$/, ".*")})$`).test(tool) &&
        hooks.some(({ command }) => command && !command.includes("project-lock"))
      );
    } catch {
      return false; // Claude Code runs no hooks from a file that it cannot read.
    }
  });
}
