/**
 * The files that `install` puts in place, wherever this code was started from: a bundle carries them inside, and a
 * source tree, on disk or on a registry, is bundled on the spot.
 *
 * @module
 */

import { ProjectLockError } from "../errors.ts";
import { listDirectory } from "../files.ts";
import { canonicalJson } from "../json.ts";
import { runProgram } from "./programs.ts";

/** Files that are installed as they are, by their path in the source tree. */
export const ASSETS = ["skills/project-lock/SKILL.md", "lib/install/opencode_plugin.js"] as const;
type Asset = typeof ASSETS[number];

/** Defined by the first line of the bundled CLI. The hook is packed, since every command pays for each byte of it. */
declare const EMBEDDED: Readonly<Record<Asset | "packedHook", string>> | undefined;
const embedded = typeof EMBEDDED === "undefined" ? undefined : EMBEDDED;

const inSource = (path: string) => new URL(`../../${path}`, import.meta.url);

export const HOOK_ENTRY = "hook.mjs";
export const HOOK_PART = /^hook-.*\.mjs$/;

/** The `ignore` package asks Node's `process` for the platform, which takes Deno 7 ms to set up. We pass it `/` only. */
const WITHOUT_NODE = "const process=undefined;";

export interface Scripts {
  readonly cli: string;
  /**
   * By file name, with the entry last. Every tool call pays for each byte that the hook loads, so it is apart from the
   * CLI, and in parts: an edit loads neither the shell analysis nor the scan.
   */
  readonly hook: Readonly<Record<string, string>>;
}

export async function readAsset(path: Asset): Promise<string> {
  return embedded?.[path] ?? (await readUrl(inSource(path))).replaceAll("\r\n", "\n");
}

/** The CLI, as one script that needs nothing else, and the hook. */
export async function scripts(): Promise<Scripts> {
  if (embedded) return { cli: await readUrl(new URL(import.meta.url)), hook: await unpack(embedded.packedHook) };
  // One after the other: the first `deno bundle` on a machine fetches esbuild, and two at once can spoil that.
  const cli = await bundle("cli.ts", "--minify");
  const hook = await bundleHook();
  const assets = await Promise.all(ASSETS.map(async (path) => [path, await readAsset(path)]));
  const carried = canonicalJson({ ...Object.fromEntries(assets), packedHook: await pack(hook) });
  return { cli: `const EMBEDDED=${carried};\n${WITHOUT_NODE}${cli}`, hook };
}

async function pack(hook: Scripts["hook"]): Promise<string> {
  const packed = new Blob([JSON.stringify(hook)]).stream().pipeThrough(new CompressionStream("brotli"));
  return (await new Response(packed).bytes()).toBase64();
}

function unpack(packed: string): Promise<Scripts["hook"]> {
  const bytes = new Blob([Uint8Array.fromBase64(packed)]).stream();
  return new Response(bytes.pipeThrough(new DecompressionStream("brotli"))).json();
}

async function bundleHook(): Promise<Scripts["hook"]> {
  const directory = Deno.makeTempDirSync();
  try {
    await bundle("hook.ts", "--minify", "--code-splitting", "--outdir", directory);
    const installed = (name: string) => name === "hook.js" ? HOOK_ENTRY : `hook-${name.replace(/js$/, "mjs")}`;
    const names = listDirectory(directory).map(({ name }) => name);
    return Object.fromEntries(
      names.toSorted((a, b) => installed(a) < installed(b) ? -1 : 1).map((name) => {
        const code = Deno.readTextFileSync(`${directory}/${name}`)
          .replace(/"\.\/([\w-]+\.js)"/g, (text, part) => names.includes(part) ? `"./${installed(part)}"` : text)
          // Deno would read every part at start-up whose name it can see.
          .replace(/import\(("\.\/hook-[^"]+")\)/g, "import(String($1))");
        return [installed(name), WITHOUT_NODE + code];
      }),
    );
  } finally {
    Deno.removeSync(directory, { recursive: true });
  }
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
