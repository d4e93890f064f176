/** Puts the skill into a client's settings directory, unless another skill of its name is there. @module */

import { readText } from "../files.ts";
import { type Change, setText } from "./change.ts";
import { isOnPath } from "./programs.ts";
import { ownCommand } from "./runtime.ts";
import { readAsset } from "./scripts.ts";

const SIGNATURE = "<!-- Installed by project-lock";

export function skillPath(directory: string): string {
  return `${directory}/skills/project-lock/SKILL.md`;
}

/** Whether the skill there is the user's own, or that of the older tool of the same name. */
export function hasOtherSkill(directory: string): boolean {
  return readText(skillPath(directory))?.includes(SIGNATURE) === false;
}

export async function addSkill(directory: string, shared: boolean): Promise<Change[]> {
  if (hasOtherSkill(directory)) return [];
  const skill = await readAsset("skills/project-lock/SKILL.md");
  const whereabouts = shared || isOnPath("project-lock")
    ? ""
    : `\`project-lock\` is not on PATH here. Run it as \`${ownCommand()}\`.\n\n`;
  return setText(skillPath(directory), skill.replace(/(?<=^# project-lock\n\n)/m, () => whereabouts));
}

export function removeSkill(directory: string): Change[] {
  return hasOtherSkill(directory) ? [] : setText(skillPath(directory), "");
}
