/**
 * The files that `install` puts in place, wherever this code was started from: a bundle carries them inside, and a
 * source tree, on disk or on a registry, is bundled on the spot.
 *
 * @module
 */

import { ProjectLockError } from "../errors.ts";
import { canonicalJson } from "../json.ts";
import { runProgram } from "./programs.ts";

/** Files that are installed as they are, by their path in the source tree. */
export const ASSETS = ["skills/project-lock/SKILL.md", "lib/install/opencode_plugin.js"] as const;
type Asset = typeof ASSETS[number];

/** Defined by the first line of the bundled CLI. */
declare const EMBEDDED: Readonly<Record<Asset | "hook", string>> | undefined;
const embedded = typeof EMBEDDED === "undefined" ? undefined : EMBEDDED;

const inSource = (path: string) => new URL(`../../${path}`, import.meta.url);

export interface Scripts {
  readonly cli: string;
  /** Apart from the CLI, because every tool call pays for each byte and each built-in module that the hook loads. */
  readonly hook: string;
}

export async function readAsset(path: Asset): Promise<string> {
  return embedded?.[path] ?? (await readUrl(inSource(path))).replaceAll("\r\n", "\n");
}

/** The CLI and the hook, each as one script that needs nothing else. */
export async function scripts(): Promise<Scripts> {
  if (embedded) return { cli: await readUrl(new URL(import.meta.url)), hook: embedded.hook };
  const [cli, hook] = await Promise.all([bundle("cli.ts", "--minify"), bundle("hook.ts", "--minify")]);
  const assets = await Promise.all(ASSETS.map(async (path) => [path, await readAsset(path)]));
  return { cli: `const EMBEDDED=${canonicalJson({ ...Object.fromEntries(assets), hook })};\n${cli}`, hook };
}

/** Runs `deno bundle` on an entry point and returns what it prints. */
export async function bundle(entry: string, ...flags: string[]): Promise<string> {
  // A static import would be hoisted in the bundle, and slow every command down.
  const { fileURLToPath } = await import("node:url");
  const url = inSource(entry);
  const source = url.protocol === "file:"
    ? ["--config", fileURLToPath(inSource("deno.json")), fileURLToPath(url)]
    : ["--no-config", "--no-lock", `--allow-import=${url.host}`, url.href];
  const { code, stdout, stderr } = await runProgram([Deno.execPath(), "bundle", ...flags, ...source]);
  if (code !== 0) throw new ProjectLockError("failed", `Cannot bundle ${entry}: ${stderr}`);
  return stdout;
}

async function readUrl(url: URL): Promise<string> {
  if (url.protocol === "file:") return Deno.readTextFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new ProjectLockError("failed", `Cannot fetch ${url}: status ${response.status}`);
  return response.text();
}
