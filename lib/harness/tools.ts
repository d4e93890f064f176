/** Every client's tools, and the effects that a call of one would have. @module */

import { canonical, canonicalEntry, homeDirectory, processEnvironment } from "../checkout/paths.ts";
import { findCheckout } from "../checkout/repository.ts";
import { messageOf } from "../errors.ts";
import { lstat } from "../files.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { Effect } from "../shell/effects.ts";
import { patchEffects } from "../shell/patch.ts";
import { isPlainRead } from "../shell/plain_read.ts";
import { quoted } from "../text.ts";
import { addWarning } from "../warnings.ts";
import type { Adapter, Envelope } from "./adapter.ts";

type Kind = "write" | "delete" | "patch" | "bash" | "powershell" | "remove-worktree" | "other";

export interface ToolCall {
  readonly tool: string;
  readonly kind: Kind;
  /** The path, patch or command. */
  readonly subject?: string;
  readonly cwd: string;
  /** The same before and after the call. */
  readonly key: string;
  /** In milliseconds. */
  readonly timeout?: number;
  readonly background: boolean;
}

/** By lower-case name. */
const KINDS = new Map<string, Kind>([
  ...["write", "edit", "multiedit", "notebookedit", "write_file", "replace", "create"].map(as("write")),
  ...["bash", "shell", "monitor", "run_shell_command"].map(as("bash")),
  ...["apply_patch", "patch"].map(as("patch")),
  ["delete", "delete"],
  ["powershell", "powershell"],
]);

const LONGEST_KEY = 500;

function as(kind: Kind): (name: string) => [string, Kind] {
  return (name) => [name, kind];
}

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

export function isShell({ kind }: ToolCall): boolean {
  return kind === "bash" || kind === "powershell";
}

export function readToolCall({ tool, input, callId }: Envelope, cwd: string): ToolCall {
  const name = textIn(tool);
  if (!name) throw new Error("The payload names no tool");
  const fields = isObject(input) ? input : { command: input };
  const kind = kindOf(name.toLowerCase(), fields, input);
  const subject = textIn(
    kind === "write" || kind === "delete"
      ? fields.file_path ?? fields.notebook_path ?? fields.filePath ?? fields.path
      : fields.command ?? fields.patchText,
  );
  const directory = textIn(fields.dir_path ?? fields.workdir ?? fields.working_directory);
  return {
    tool: name,
    kind,
    subject,
    cwd: directory ? canonical(directory, cwd) : cwd,
    key: textIn(callId) ?? (subject ?? name).slice(0, LONGEST_KEY),
    timeout: Number(fields.timeout ?? fields.timeout_ms) || undefined,
    background: name === "Monitor" || (fields.run_in_background ?? fields.is_background ?? fields.detach) === true,
  };
}

function kindOf(name: string, fields: JsonObject, input: unknown): Kind {
  if (name === "exitworktree") return fields.action === "remove" ? "remove-worktree" : "other";
  const kind = KINDS.get(name) ?? "other";
  return kind === "write" && typeof input === "string" ? "patch" : kind;
}

export async function effectsOf(call: ToolCall, adapter: Adapter, readOnly: readonly string[]): Promise<Effect[]> {
  const { kind, subject, cwd } = call;
  if (kind === "other") return [];
  if (kind === "remove-worktree") return [{ kind: "remove", path: findCheckout(cwd)?.root ?? cwd, bulk: true }];
  if (subject === undefined) {
    throw new Error(`The ${quoted(call.tool)} call names no ${isShell(call) ? "command" : "file"}`);
  }
  if (kind === "patch") return patchEffects(subject, cwd);
  if (kind === "bash" && isPlainRead(subject)) return [];
  if (kind === "bash" || kind === "powershell") {
    const { analyse } = await import("../shell/analyse.ts");
    const onFault = (error: unknown) =>
      addWarning(`A command was judged cautiously after a fault: ${messageOf(error)}`);
    return analyse(subject, { cwd, env: processEnvironment, dialect: kind, readOnly, onFault });
  }
  if (subject.includes("\0")) throw new Error(`The path ${quoted(subject)} holds a NUL character`);
  const written = subject.replace(/^~(?=[/\\])/, (tilde) => homeDirectory() ?? tilde);
  if (kind === "delete") return [{ kind: "remove", path: canonicalEntry(written, cwd), bulk: true }];
  const path = canonical(written, cwd);
  const searches = adapter.searchesForFiles && call.tool === "replace" && !lstat(path);
  return [{ kind: "write", path }, ...searches ? [{ kind: "sweep", path: cwd, keepsContent: true } as const] : []];
}
