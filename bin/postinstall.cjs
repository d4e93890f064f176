// Optional: lets the launcher skip Node, whose start-up costs more than most commands do.
// The new first lines are both shell and JavaScript, so a package manager's `node FILE` shim keeps working.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const process = require("node:process");

const NODE_SHEBANG = "#!/usr/bin/env node\n";
const SHELL_LINES = [
  "#!/bin/sh\n",
  '":" //; export DENO_NO_UPDATE_CHECK=1; self=$(readlink -f "$0" 2>/dev/null); root=${self%/bin/*}; ',
  'for deno in "$root/node_modules/deno/deno" "$root/../deno/deno"; do [ -n "$self" ] && [ -x "$deno" ] && ',
  'exec "$deno" run -A --no-config --no-lock "$root/dist/project-lock.js" "$@"; done; exec node "$0" "$@"\n',
].join("");

const launcher = path.join(__dirname, "project-lock.cjs");
const isInstalledCopy = path.basename(path.join(__dirname, "../..")) === "node_modules";

if (process.platform !== "win32" && isInstalledCopy) {
  try {
    const text = fs.readFileSync(launcher, "utf8").replace(NODE_SHEBANG, () => SHELL_LINES);
    // By rename, because the file may be a hard link into a package store.
    fs.writeFileSync(`${launcher}.draft`, text, { mode: 0o755 });
    fs.renameSync(`${launcher}.draft`, launcher);
  } catch (error) {
    console.error(`project-lock will start through Node: ${error.message}`);
  }
}
