#!/usr/bin/env node
// Starts the bundled CLI on the Deno that npm installed beside it.
"use strict";

const path = require("node:path");
const process = require("node:process");

function fail(message) {
  console.error(`project-lock: ${message}`);
  process.exit(1);
}

/** Taken from Deno's platform package, which is there even if install scripts did not run. */
function findDeno() {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const paths = [path.dirname(require.resolve("deno/package.json"))];
    const manifest = require.resolve(`${name}/package.json`, { paths });
    return path.join(path.dirname(manifest), platform === "win32" ? "deno.exe" : "deno");
  } catch {
    fail(`${name} is not installed. Deno has no build for this system, or npm left out optional dependencies`);
  }
}

const deno = findDeno();
const script = path.join(__dirname, "../dist/project-lock.js");
const args = ["run", "-A", "--no-config", "--no-lock", script, ...process.argv.slice(2)];
// This Deno is npm's to upgrade, so it must not look for a newer one.
process.env.DENO_NO_UPDATE_CHECK = "1";

if (process.platform === "win32") {
  // Windows cannot replace a process. Its console signals the child too, which must be left to clean up.
  for (const signal of ["SIGINT", "SIGBREAK", "SIGHUP"]) process.on(signal, () => {});
  const { error, status } = require("node:child_process").spawnSync(deno, args, { stdio: "inherit" });
  if (error) fail(`Cannot start ${deno}: ${error.message}`);
  process.exit(status ?? 1);
}
if (!process.execve) fail(`Node 26 or later is needed, and this is ${process.version}`);
process.execve(deno, [deno, ...args], process.env);
