/** Builds an executable for each target named, or for all, into `dist/bin/` with their checksums. @module */

import { createHash } from "node:crypto";
import { join } from "node:path";
import { ASSETS } from "../lib/install/scripts.ts";
import { DIST } from "./bundle.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
  "windows-arm64": "aarch64-pc-windows-msvc",
};

const names = Deno.args.length ? Deno.args : Object.keys(TARGETS);
const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) {
  console.error(`Unknown target "${unknown}". Choose from ${Object.keys(TARGETS).join(", ")}`);
  Deno.exit(2);
}

const directory = join(DIST, "bin");
Deno.mkdirSync(directory, { recursive: true });
const checksums = names.map((name) => {
  const file = `project-lock-${name}${name.startsWith("windows") ? ".exe" : ""}`;
  const output = join(directory, file);
  const included = ASSETS.flatMap((asset) => ["--include", asset]);
  // From source and not from the bundle, so that each command loads only its own modules.
  const args = [
    "compile",
    "-A",
    "--exclude-unused-npm",
    "--target",
    TARGETS[name],
    ...included,
    "-o",
    output,
    "cli.ts",
  ];
  const compile = new Deno.Command(Deno.execPath(), { args, cwd: join(DIST, ".."), stderr: "inherit" }).outputSync();
  if (!compile.success) Deno.exit(compile.code);
  return `${createHash("sha256").update(Deno.readFileSync(output)).digest("hex")}  ${file}\n`;
});
Deno.writeTextFileSync(join(directory, "SHA256SUMS"), checksums.join(""));
