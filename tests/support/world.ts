/** A throw-away HOME with real Git repositories, in which tests run the real CLI and hook. @module */

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

const DENO_DIR = Deno.env.get("DENO_DIR") ??
  JSON.parse(
    new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
  )
    .denoDir;

/** The command line that starts an entry point from source. */
export const entry = (
  name,
) => [Deno.execPath(), "run", "-A", "--config", join(PROJECT, "deno.json"), join(PROJECT, name)];

const decoded = ({ code, signal, stdout, stderr }) => ({
  code,
  signal,
  stdout: new TextDecoder().decode(stdout),
  stderr: new TextDecoder().decode(stderr),
  get json() {
    return JSON.parse(this.stdout);
  },
});

export class World {
  home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "project-lock-test-" }));
  state = join(this.home, "state");
  env = {
    HOME: this.home,
    PATH: Deno.env.get("PATH"),
    USER: "tester",
    DENO_DIR,
    DENO_NO_UPDATE_CHECK: "1",
    NO_COLOR: "1",
    PROJECT_LOCK_STATE_DIR: this.state,
    GIT_CONFIG_NOSYSTEM: "1",
  };

  constructor() {
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
  }

  path(...parts) {
    return parts[0]?.startsWith(this.home) ? join(...parts) : join(this.home, ...parts);
  }

  write(path, content) {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    Deno.writeFileSync(this.path(path), typeof content === "string" ? new TextEncoder().encode(content) : content);
    return this.path(path);
  }

  read(path) {
    return Deno.readTextFileSync(this.path(path));
  }

  /** A repository with one commit of `files`. Returns its path. */
  repository(name = "app", files = { "a.txt": "a\n", "b.txt": "b\n", "src/c.txt": "c\n" }) {
    for (const [file, content] of Object.entries(files)) this.write(join(name, file), content);
    const root = this.path(name);
    this.git(root, "init", "-q");
    this.git(root, "add", "-A");
    this.git(root, "commit", "-qm", "Start");
    return root;
  }

  #command([program, ...args], { cwd = this.home, env = {} }, stdin) {
    const streams = { stdin, stdout: "piped", stderr: "piped" };
    return new Deno.Command(program, { args, cwd, clearEnv: true, env: { ...this.env, ...env }, ...streams });
  }

  /** Runs Git, which must succeed, and returns its output. */
  git(cwd, ...args) {
    const result = decoded(this.#command(["git", ...args], { cwd }, "null").outputSync());
    assert.equal(result.code, 0, `git ${args.join(" ")}: ${result.stderr}`);
    return result.stdout.trimEnd();
  }

  /** Starts a process. `done` resolves to its `{ code, signal, stdout, stderr, json }`. */
  start(command, options = {}) {
    const child = this.#command(command, options, options.stdin === undefined ? "null" : "piped").spawn();
    const fed = options.stdin === undefined ? undefined : new Blob([options.stdin]).stream().pipeTo(child.stdin);
    return { child, done: Promise.all([child.output(), fed?.catch(() => {})]).then(([output]) => decoded(output)) };
  }

  run(command, options) {
    return this.start(command, options).done;
  }

  cli(args, options) {
    return this.run([...entry("cli.ts"), ...args], options);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.home, { recursive: true });
  }
}
