/**
 * Changes to files, described before they are made, so that a dry run and a real one cannot differ.
 *
 * Each function returns no change where things already are as asked.
 *
 * @module
 */

import { canonical, nameOf, parentOf, WINDOWS } from "../checkout/paths.ts";
import { ProjectLockError } from "../errors.ts";
import { ifPresent, listDirectory, lstat, publish } from "../files.ts";

export interface Change {
  readonly action: "create" | "update" | "remove";
  readonly path: string;
  apply(): unknown;
}

const LARGEST_FILE = 8 * 1024 * 1024;

/** The text of a file, byte order mark included, so that writing it back loses nothing. Empty if there is no file. */
export function exactText(path: string): string {
  const info = ifPresent(() => Deno.statSync(path));
  if (!info) return "";
  if (!info.isFile) throw new ProjectLockError("failed", "it is not a regular file");
  if (info.size > LARGEST_FILE) throw new ProjectLockError("failed", "it is larger than 8 MiB");
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new ProjectLockError("failed", "it is not UTF-8 text");
  }
}

/** Gives a file this text, through a symlink and with its mode kept. The empty text removes the file. */
export function setText(path: string, text: string, { executable = false } = {}): Change[] {
  const info = ifPresent(() => Deno.statSync(path));
  const sameSize = (info?.size ?? 0) === new TextEncoder().encode(text).length;
  if (sameSize && exactText(path) === text) return [];
  if (!text) return removal(path);
  return [writing(path, (target, draft) => {
    publish(target, text, info?.mode ?? (executable ? 0o755 : undefined), draft);
    // The umask may have narrowed it.
    if (info?.mode && !WINDOWS) Deno.chmodSync(target, info.mode);
  })];
}

/** Copies an executable, as a hard link where the file system allows: Deno is large. */
export function copyProgram(source: string, path: string): Change[] {
  const [wanted, present] = [Deno.statSync(source), lstat(path)];
  const mtime = ({ mtime }: Deno.FileInfo) => Math.floor(Number(mtime) / 1000);
  if (present?.size === wanted.size && mtime(present) === mtime(wanted)) return [];
  return [writing(path, (target, draft) => {
    try {
      Deno.linkSync(source, draft);
    } catch {
      Deno.copyFileSync(source, draft);
      Deno.utimeSync(draft, new Date(), mtime(wanted));
    }
    // Windows lets a running program be renamed but not replaced.
    if (WINDOWS && present) Deno.renameSync(target, `${target}.old`);
    Deno.renameSync(draft, target);
  })];
}

export function makePrivateDirectory(path: string): Change[] {
  if (lstat(path)) return [];
  const apply = () => {
    Deno.mkdirSync(parentOf(path), { recursive: true });
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  };
  return [{ action: "create", path, apply }];
}

export function removal(path: string): Change[] {
  return lstat(path) ? [{ action: "remove", path, apply: () => Deno.removeSync(path, { recursive: true }) }] : [];
}

/** Removes the directories above `path` that are empty, up to but not including `top`. */
export function pruneAbove(path: string, top: string): void {
  for (let place = parentOf(path); place.length > top.length; place = parentOf(place)) {
    if (lstat(place)?.isDirectory && !listDirectory(place).length) Deno.removeSync(place);
  }
}

function writing(path: string, write: (target: string, draft: string) => void): Change {
  const apply = () => {
    const target = canonical(path);
    Deno.mkdirSync(parentOf(target), { recursive: true });
    // An install that was killed has left its draft.
    const isDraft = ({ name }: Deno.DirEntry) => name.replace(/\.\d+\.draft$/, "\0") === `${nameOf(target)}\0`;
    for (const { name } of listDirectory(parentOf(target)).filter(isDraft)) {
      Deno.removeSync(`${parentOf(target)}/${name}`);
    }
    write(target, `${target}.${Deno.pid}.draft`);
  };
  return { action: lstat(path) ? "update" : "create", path, apply };
}
