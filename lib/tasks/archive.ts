import { canonical, processEnvironment } from "../checkout/paths.ts";
import { listDirectory } from "../files.ts";
import { normalId } from "./ids.ts";

/** Tells whether a task, or its parent, is in the checkout's archive. */
export function archiveOf(root: string): (id: string) => boolean {
  const directory = canonical(processEnvironment("ARCHIVED_DIR") ?? "aitasks/archived", root);
  const namesIn = (path: string) => listDirectory(path).map(({ name }) => name);
  const idsIn = (names: string[], pattern: RegExp) => names.flatMap((name) => pattern.exec(name)?.[1] ?? []);

  const top = namesIn(directory);
  const children = idsIn(top, /^(t\d+)$/).flatMap((parent) => namesIn(`${directory}/${parent}`));
  const archived = new Set([...idsIn(top, /^t(\d+)_.*\.md$/), ...idsIn(children, /^t(\d+_\d+)_.*\.md$/)].map(normalId));
  return (id) => archived.has(id) || archived.has(id.replace(/_\d+$/, ""));
}
