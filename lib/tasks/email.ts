/** Finds out whose name a lock is taken in. @module */

import { canonical, processEnvironment } from "../checkout/paths.ts";
import { rootOfGitDir } from "../checkout/repository.ts";
import { messageOf, type ProjectLockError } from "../errors.ts";
import { readText } from "../files.ts";
import { quoted } from "../text.ts";
import { usage } from "../usage.ts";
import { readFields, scalar } from "./fields.ts";
import type { Project } from "./project.ts";

/** Nothing that could end a YAML value or a field of a machine-readable line. */
const PLAIN_EMAIL = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}@._+'=/%&*!?^~$#[\]-]{0,253}$/u;

export function findEmail({ root, commonDir, config }: Project, given: string | undefined): string | undefined {
  if (given !== undefined) return checked(given, "--email");
  const metadata = `${processEnvironment("TASK_DIR") ?? "aitasks"}/metadata`;
  const inUserConfig = (text: string) => readFields(text).get("email");
  const firstLine = (text: string) => text.split(/[\r\n]/).map(scalar).find(Boolean);
  const sources = [
    [root, "userconfig.yaml", inUserConfig],
    // That file is untracked, so a linked worktree usually lacks it.
    [rootOfGitDir(commonDir) ?? root, "userconfig.yaml", inUserConfig],
    [root, "emails.txt", firstLine],
  ] as const;
  for (const [checkout, name, pick] of sources) {
    const path = canonical(`${metadata}/${name}`, checkout);
    const email = pick(textOf(path));
    if (email) return checked(email, path);
  }
  const configured = config.get("user.email");
  return configured ? checked(configured, "Git's user.email") : undefined;
}

export function missingEmail(): ProjectLockError {
  return usage("No email found. Pass --email, or set it with `git config user.email`");
}

function textOf(path: string): string {
  try {
    const text = readText(path) ?? "";
    if (text.includes("\0")) throw new Error("save it as UTF-8");
    return text;
  } catch (error) {
    throw usage(`Cannot read an email from ${quoted(path)}: ${messageOf(error)}`);
  }
}

function checked(written: string, source: string): string {
  const email = /<([^<>]*)>\s*$/.exec(written)?.[1] ?? written.trim();
  if (PLAIN_EMAIL.test(email)) return email;
  throw usage(`${source} must give one email address, not ${quoted(written)}`);
}
