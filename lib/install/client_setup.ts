/** One client's hook and skill, in the user's settings or in one repository's. @module */

import { childOf, parentOf } from "../checkout/paths.ts";
import { messageOf, ProjectLockError } from "../errors.ts";
import { ifPresent, lstat, readText } from "../files.ts";
import { type Change, exactText, pruneAbove, setText } from "./change.ts";
import type { Client } from "./clients.ts";
import { hookCommand, isHookCommand } from "./launch.ts";
import { isOnPath } from "./programs.ts";
import { addSkill, hasOtherSkill, removeSkill, skillPath } from "./skill.ts";

/** Something that project-lock can be installed into. */
export interface Target {
  readonly name: string;
  readonly title: string;
  install(): Promise<Change[]>;
  uninstall(): Promise<Change[]>;
  /** What is left for the user to do. */
  steps?(): Promise<string[]>;
}

export class ClientSetup implements Target {
  readonly name: string;
  readonly title: string;
  readonly file: string;
  readonly #directory: string;

  /** `root` is the top of the repository, for settings that are committed with it. */
  constructor(readonly client: Client, readonly root?: string) {
    this.name = client.name;
    this.title = root ? `${client.title} (project)` : client.title;
    this.#directory = root ? childOf(root, client.projectDirectory) : client.userDirectory();
    this.file = childOf(this.#directory, client.file);
  }

  /** Whether this user seems to have the client. */
  get isPresent(): boolean {
    return isOnPath(this.name) || lstat(this.client.userDirectory()) !== undefined;
  }

  /** Whether the file names our hook, be it valid or not. */
  get isWired(): boolean {
    return ifPresent(() => Deno.statSync(this.file))?.isFile === true && isHookCommand(readText(this.file)!);
  }

  /** The installed command that judges tool calls. */
  gate(): string | undefined {
    return this.client.wiring.gate(exactText(this.file));
  }

  async obstacle(): Promise<string | undefined> {
    const text = exactText(this.file);
    const obstacle = await this.client.obstacle?.(text.trim() ? text : "{}");
    return obstacle && `${this.file}: ${obstacle}`;
  }

  /** The part of {@link install} that concerns the hook. */
  wire(): Promise<Change[]> {
    const { wiring, readByOthers } = this.client;
    const command = hookCommand({ client: readByOthers ? undefined : this.name, shared: this.root !== undefined });
    return this.#edit((text) => wiring.add(text, command));
  }

  async install(): Promise<Change[]> {
    return [...await this.wire(), ...await addSkill(this.#directory, this.root !== undefined)];
  }

  async uninstall(): Promise<Change[]> {
    // A link into someone's dotfiles stays a link, to a valid file.
    const least = lstat(this.file)?.isSymlink && this.file.endsWith(".json") ? "{}\n" : "";
    const unwired = await this.#edit((text) => this.client.wiring.remove(text) || (text && least));
    return [...unwired, ...removeSkill(this.#directory)].map((change) => ({
      ...change,
      apply: () => {
        change.apply();
        pruneAbove(change.path, this.root ?? parentOf(this.#directory));
      },
    }));
  }

  async steps(): Promise<string[]> {
    const skill = skillPath(this.#directory);
    return [
      this.root && this.client.projectStep,
      await this.obstacle(),
      hasOtherSkill(this.#directory) && `${skill} is not ours and was kept. To get ours, remove it and install again`,
    ].filter((step) => typeof step === "string");
  }

  async #edit(edit: (text: string) => string | Promise<string>): Promise<Change[]> {
    try {
      return setText(this.file, await edit(exactText(this.file)));
    } catch (error) {
      throw new ProjectLockError("failed", `${this.file} was left untouched: ${messageOf(error)}`);
    }
  }
}
