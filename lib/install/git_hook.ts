/**
 * The pre-commit check, for people and for tools that have no hook.
 *
 * Where the repository's own pre-commit hook is a shell script or absent, the check is one line at its top. Any other
 * hook may be tracked, shared or not a script at all, so it is not touched: Git is pointed at a directory of ours,
 * whose hooks hand over to the ones Git would have run. That is done by an included file, so `core.hooksPath` keeps
 * its value, and a repository that is moved loses only our check.
 *
 * @module
 */

import { canonical, parentOf, WINDOWS } from "../checkout/paths.ts";
import type { Checkout } from "../checkout/repository.ts";
import { ProjectLockError } from "../errors.ts";
import { ifReadable, listDirectory, lstat, readText } from "../files.ts";
import { shellCommand } from "../text.ts";
import { type Change, exactText, removal, setText } from "./change.ts";
import type { Target } from "./client_setup.ts";
import { runProgram } from "./programs.ts";
import { runtimePaths } from "./runtime.ts";

const DIRECTORY = "project-lock-hooks";
const SHEBANG = "#!/bin/sh\n";
const SHELL_SCRIPT = /^#!.*[/ ](?:ba|da|k|z)?sh\b[^\r\n]*\n/;
const CHECK_LINE = /^.* # Added by project-lock\n/m;

// A hook whose mere presence changes what Git does, or that runs at every ref update, is forwarded only if it exists.
const USUAL_HOOKS = (
  "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg " +
  "post-commit pre-rebase post-checkout post-merge pre-push pre-auto-gc post-rewrite sendemail-validate"
).split(" ");
const RARE_HOOKS =
  /^(?:(?:pre|post|proc)-receive|(?:post-)?update|reference-transaction|push-to-checkout|post-index-change|p4-[a-z-]+)$/;

const HAND_OVER = `hooks=$(git config --type=path --get-all core.hooksPath | grep -v '/${DIRECTORY}$' | tail -n 1)
hook="\${hooks:-$(git rev-parse --git-common-dir)/hooks}/\${0##*/}"
[ ! -x "$hook" ] || exec "$hook" "$@"
`;

export class GitHook implements Target {
  readonly name = "git";
  readonly title = "Git pre-commit";
  readonly #root: string;
  readonly #config: string;
  readonly #ownHook: string;
  readonly #forwarders: string;

  constructor({ root, commonDir }: Checkout) {
    this.#root = root;
    this.#config = `${commonDir}/config`;
    this.#ownHook = `${commonDir}/hooks/pre-commit`;
    this.#forwarders = `${commonDir}/${DIRECTORY}`;
  }

  /** Whether the hook that Git will run holds the check. */
  async isActive(): Promise<boolean> {
    const hook = canonical(await this.#git("rev-parse", "--git-path", "hooks/pre-commit"), this.#root);
    return CHECK_LINE.test(readText(hook) ?? "");
  }

  async install(): Promise<Change[]> {
    // Only status 3 refuses: a broken or missing project-lock must not stop a commit.
    const check = `${shellCommand(runtimePaths().launcher, "check", "--commit")} || [ $? -ne 3 ] || exit 1` +
      " # Added by project-lock\n";
    const theirs = (await this.#values("--type=path", "core.hooksPath")).findLast((path) => !path.endsWith(DIRECTORY));
    const script = theirs ? undefined : this.#editableHook();
    if (script !== undefined) {
      const withCheck = script.replace(CHECK_LINE, "").replace(SHELL_SCRIPT, (shebang) => shebang + check);
      return [...setText(this.#ownHook, withCheck, { executable: true }), ...await this.#removeForwarders()];
    }

    const present = listDirectory(canonical(theirs ?? parentOf(this.#ownHook), this.#root)).map(({ name }) => name);
    const forwarders = [...USUAL_HOOKS, ...present.filter((name) => RARE_HOOKS.test(name))].flatMap((name) => {
      const forwarder = SHEBANG + (name === "pre-commit" ? check : "") + HAND_OVER;
      return setText(`${this.#forwarders}/${name}`, forwarder, { executable: true });
    });
    const include = `${this.#forwarders}/config`;
    const quotedPath = `"${this.#forwarders.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
    const inForce = (await this.#values("core.hooksPath")).at(-1) === this.#forwarders;
    return [
      ...forwarders,
      ...setText(include, `[core]\n\thooksPath = ${quotedPath}\n`),
      ...inForce ? [] : [this.#configChange(include)],
      ...this.#removeCheckLine(),
    ];
  }

  async uninstall(): Promise<Change[]> {
    return [...this.#removeCheckLine(), ...await this.#removeForwarders()];
  }

  /** The text of the repository's own hook, if a line of shell can be added to it. */
  #editableHook(): string | undefined {
    const info = lstat(this.#ownHook);
    if (lstat(parentOf(this.#ownHook))?.isSymlink) return undefined;
    if (!info) return SHEBANG;
    const text = info.isFile && (WINDOWS || info.mode! & 0o100) ? ifReadable(() => exactText(this.#ownHook)) : "";
    return text && SHELL_SCRIPT.test(text) ? text : undefined;
  }

  #removeCheckLine(): Change[] {
    if (!CHECK_LINE.test(readText(this.#ownHook) ?? "")) return [];
    const rest = exactText(this.#ownHook).replace(CHECK_LINE, "");
    return setText(this.#ownHook, rest === SHEBANG ? "" : rest);
  }

  async #removeForwarders(): Promise<Change[]> {
    const included = (await this.#values("--local", "include.path")).some((path) => path.includes(DIRECTORY));
    return [...included ? [this.#configChange()] : [], ...removal(this.#forwarders)];
  }

  /** Drops our includes, those from before a move too, and adds `include` if there is one. */
  #configChange(include?: string): Change {
    const apply = async () => {
      await this.#git("config", "--local", "--unset-all", "include.path", `/${DIRECTORY}/config$`);
      if (include) await this.#git("config", "--local", "--add", "include.path", include);
    };
    return { action: "update", path: this.#config, apply };
  }

  async #values(...query: string[]): Promise<string[]> {
    return (await this.#git("config", "--null", "--get-all", ...query)).split("\0").filter(Boolean);
  }

  async #git(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await runProgram(["git", ...args], { cwd: this.#root });
    // `git config` fails in silence for a key that is not there.
    if (code !== 0 && stderr) throw new ProjectLockError("failed", `git ${args[0]} failed: ${stderr}`);
    return stdout;
  }
}
