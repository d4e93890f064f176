/** File access where "not there" is an answer and every other failure is thrown, unless said otherwise. @module */

/** Whether `error` says that a path leads to nothing. */
export function isAbsence(error: unknown): boolean {
  const { code } = error as { code?: string };
  return error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory ||
    error instanceof Deno.errors.FilesystemLoop || code === "ENAMETOOLONG" || code === "ELOOP";
}

export function ifPresent<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** What `read` gives, or nothing if it fails in any way: what it reads may be damaged, or closed to us. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The text of a file, without a byte order mark. */
export function readText(path: string): string | undefined {
  return ifPresent(() => new TextDecoder().decode(Deno.readFileSync(path)));
}

export function lstat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.lstatSync(path));
}

export function listDirectory(path: string): Deno.DirEntry[] {
  return ifPresent(() => [...Deno.readDirSync(path)]) ?? [];
}

/** Replaces a file in one step: a reader finds the old content or the new, wherever the writer is killed. */
export function publish(path: string, content: string | Uint8Array, mode?: number, draft = `${path}.draft`): void {
  try {
    Deno.writeFileSync(draft, typeof content === "string" ? new TextEncoder().encode(content) : content, { mode });
    Deno.renameSync(draft, path);
  } catch (error) {
    if (lstat(draft)) Deno.removeSync(draft);
    throw error;
  }
}
