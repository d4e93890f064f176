/**
 * All that reads a whole index, Git's objects or its rules. Most hook calls need none of it, so it is imported on
 * demand, and through this one module, which keeps the hook's bundle in few parts.
 *
 * @module
 */

export { Commits } from "./commits.ts";
export { isHead, isMerging, readHead } from "./refs.ts";
export { DETACHED, readAutostash, readStash } from "./stash.ts";
export { ContentCheck } from "./status/content.ts";
export { isIgnored, matchesPatterns } from "./status/ignored.ts";
export { readIndex } from "./status/index.ts";
export { readBlob } from "./status/objects.ts";
export { literalPrefixes, matcherFor, selfAndParents } from "./status/pathspec.ts";
export { type Change, scanChanges } from "./status/scan.ts";
export { readSparseFiles } from "./status/sparse.ts";
