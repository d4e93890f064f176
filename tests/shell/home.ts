/** The checkouts among which the corpus was labelled, and the rule by which effects meet its locks. @module */

import { isWithin } from "../../lib/checkout/paths.ts";
import { readHead } from "../../lib/checkout/refs.ts";
import { findCheckout, rootOfGitDir, worktreesOf } from "../../lib/checkout/repository.ts";
import { analyse } from "../../lib/shell/analyse.ts";
import { World } from "../support/world.ts";

const HELD = ["theirs", "theirs-review", "their project", "clients/acme"];
const SCRIPTS = {
  build: "sh scripts/build.sh",
  clean: "rm -rf dist",
  lint: "node --check src/index.js",
  test: "node test/util.test.js && mkdir -p coverage && date > coverage/last-run",
};
const lines = (names) => Object.fromEntries(names.split(",").map((name) => [name, "foo\n"]));
const TRACKED = {
  ...lines(".gitignore,README.md,CHANGELOG.md,Makefile,src/util.js,src/lib/parse.js,test/util.test.js"),
  ...lines("docs/guide.md,docs/faq.md,docs/release notes.md,config/settings.json,data/users.csv"),
  ...lines("tools/test_sum.py"),
  "src/index.js": "const { foo } = require('./util')\n",
  "tools/report.py": "import os\nimport sys\nprint(sys.argv[1:])\n",
  "package.json": JSON.stringify({ scripts: SCRIPTS }),
  "scripts/build.sh": '#!/bin/sh\ncd "$(dirname "$0")/.."\nmkdir -p dist\ncat src/*.js > dist/bundle.js\n',
};
const UNTRACKED = lines("notes.txt,src/index.js.orig,debug.log,dist/bundle.js,node_modules/tiny/index.js");

export class Home extends World {
  constructor() {
    super();
    const loose = {
      ...lines("clients/invoices/march.txt,scratch/tmp/old.log,scratch/draft.md,scratch/new.json"),
      ...lines("scratch/assets/logo.svg,scratch/assets.tar.gz,scratch/assets.zip"),
      "scratch/fix.patch": "--- a/src/index.js\n+++ b/src/index.js\n@@ -1 +1 @@\n-foo\n+bar\n",
      "scratch/stale.txt": `${this.home}/theirs/notes.txt\n`,
      "scratch/sync.sh": `cp ${this.home}/mine/README.md ${this.home}/theirs/README.md\n`,
    };
    for (const [path, text] of Object.entries(loose)) this.write(path, text);
    for (const name of ["theirs", "mine", "their project", "clients/acme", "theirs-old"]) this.#project(name);
    for (const name of ["theirs-wt", "theirs/.worktrees/task", "theirs-review"]) {
      this.git(this.path("theirs"), "worktree", "add", "-b", `wip/${name.split("/").at(-1)}`, this.path(name));
      this.write(`${name}/docs/plan.md`, "foo\n");
    }
    this.write("clients/acme/.git/index.lock", "");
    Deno.symlinkSync("../theirs/src", this.path("mine/upstream"));
    Deno.symlinkSync("../theirs/config/settings.json", this.path("mine/shared.json"));
    const places = { THEIRS: "theirs", MINE: "mine", SCRATCH: "scratch", TMPDIR: "scratch/tmp" };
    for (const [name, path] of Object.entries(places)) this.env[name] = this.path(path);
  }

  #project(name) {
    const root = this.repository(name, TRACKED), remote = this.path(`remotes/${name.split("/").at(-1)}.git`);
    for (const branch of ["old-experiment", "feature/login"]) this.git(root, "branch", branch);
    this.git(root, "tag", "v1.0.0");
    this.git(this.home, "init", "-q", "--bare", "--template=", remote);
    this.git(root, "remote", "add", "origin", remote);
    this.git(root, "push", "-qu", "origin", "main");
    for (const [path, text] of Object.entries(UNTRACKED)) this.write(`${name}/${path}`, text);
    this.write(`${name}/.env`, "PORT=3000\n");
  }

  effects(command, cwd = "mine", context = {}) {
    const expand = (text) => text.replaceAll("@ROOT@", this.home);
    return analyse(expand(command), { cwd: this.path(expand(cwd)), env: (name) => this.env[name], ...context });
  }

  /** Whether any effect reaches a checkout that the corpus has locked as someone else. */
  isRefused({ command, cwd }) {
    const held = HELD.map((name) => this.path(name));
    return this.effects(command, cwd).some(({ kind, path, nested, operation }) => {
      if (kind === "own" || kind === "found") return false;
      const checkout = findCheckout(path), { type, briefly, action, name } = operation ?? {};
      const user = name && worktreesOf(checkout.commonDir).find((worktree) => readHead(worktree).branch === name);
      if (user) return held.includes(user.root);
      const isShared = type === "shared" || (action && action !== "apply") || (type === "shelve" && !briefly);
      if (isShared && held.includes(rootOfGitDir(checkout.commonDir))) return true;
      if (type !== "shared" && held.includes(checkout?.root)) return true;
      return (kind === "remove" || kind === "move" || nested) && held.some((root) => isWithin(root, path));
    });
  }
}

let shared;

/** One home serves all the tests of a file, since the analysis changes nothing. */
export function sharedHome() {
  if (!shared) addEventListener("unload", () => shared[Symbol.dispose]());
  return shared ??= new Home();
}
