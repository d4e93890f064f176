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

// From Node 22.15 on, and not on Windows, Deno can take this process over.
if (process.platform !== "win32") process.execve?.(deno, [deno, ...args], process.env);

// Before the child starts, so that no signal falls in between.
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
for (const signal of SIGNALS) {
  // A Windows console signals the child itself, and `kill` there would end it without its clean-up.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
const child = require("node:child_process").spawn(deno, args, { stdio: "inherit" });
child.on("error", (error) => fail(`Cannot start ${deno}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.exitCode = 128 + require("node:os").constants.signals[signal];
  process.kill(process.pid, signal);
});
