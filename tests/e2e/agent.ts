/** A real client whose model is the test: each request waits until the test names the next tool call. @module */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { DRIVERS } from "./drivers.ts";

const CACHE = Deno.env.get("PROJECT_LOCK_E2E_CACHE") ?? join(homedir(), ".cache/project-lock-e2e");
const PATIENCE = 120_000;

/** The client's program, installed from npm at its first use. */
async function programOf(name) {
  const { npm } = DRIVERS[name];
  const prefix = join(CACHE, npm.match(/\w+/g).join("-"));
  const program = join(prefix, "node_modules/.bin", name);
  if (!existsSync(program)) {
    const args = ["install", "--prefix", prefix, "--no-audit", "--no-fund", npm];
    const { success, stderr } = await new Deno.Command("npm", { args }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
  }
  return program;
}

const stringsIn = (value) =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [String(value)];

export class Agent {
  /** The body of the request that waits for its reply. */
  request;
  #driver;
  #server;
  #process;
  #reply;
  #arrival = Promise.withResolvers();

  /** Resolves once the client has asked its model what to do first. */
  static async start(world, name, cwd, { env = {}, ...manner } = {}) {
    const program = await programOf(name);
    const agent = new Agent();
    agent.#driver = DRIVERS[name];
    agent.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => agent.#answer(request));
    const url = `http://127.0.0.1:${agent.#server.addr.port}`;
    const launch = agent.#driver.start({ url, ...manner });
    // Whatever else a client would fetch comes here too, and is not found.
    const proxy = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
    Deno.mkdirSync(world.path("tmp"), { recursive: true });
    const base = { SHELL: "/bin/bash", TMPDIR: world.path("tmp"), PWD: cwd, ...proxy };
    agent.#process = world.start([program, ...launch.args], { cwd, env: { ...base, ...launch.env, ...env } });
    try {
      await agent.#nextRequest();
    } catch (error) {
      await agent[Symbol.asyncDispose]();
      throw error;
    }
    return agent;
  }

  /** All that the model has been told so far. */
  get context() {
    return stringsIn(this.request).join("\n");
  }

  read = (path) => this.#call(this.#driver.read(path));
  create = (path, text) => this.#call(this.#driver.create(path, text));
  shell = (command) => this.#call(this.#driver.shell(command));

  /** Reads first, as some clients demand. */
  async edit(path, from, to) {
    await this.read(path);
    return this.#call(this.#driver.edit(path, from, to));
  }

  /** Starts a subagent, which makes the calls of `work`. */
  async delegate(work) {
    await this.#call(this.#driver.delegate());
    assert.deepEqual(this.#driver.protocol.results(this.request), [], "a subagent starts with no history");
    await work();
    this.#reply();
    await this.#nextRequest();
  }

  /** Ends the turn and waits for the client to exit. Returns what it printed. */
  async finish() {
    this.#reply();
    const { code, stdout, stderr } = await this.#process.done;
    assert.equal(code, 0, stdout + stderr);
    return stdout + stderr;
  }

  async kill(signal) {
    this.#process.child.kill(signal);
    await this.#process.done;
  }

  async [Symbol.asyncDispose]() {
    this.#reply?.();
    const timer = setTimeout(() => this.#process.child.kill("SIGKILL"), 15_000);
    await this.#process.done;
    clearTimeout(timer);
    await this.#server.shutdown();
  }

  /** Returns the tool's result as the model reads it. */
  async #call([name, args]) {
    this.#reply({ id: `call_${crypto.randomUUID().slice(0, 8)}`, name, args });
    await this.#nextRequest();
    return stringsIn(this.#driver.protocol.results(this.request).at(-1) ?? "").join("\n");
  }

  async #nextRequest() {
    const timer = setTimeout(() => this.#process.child.kill("SIGTERM"), PATIENCE);
    const ended = await Promise.race([this.#arrival.promise, this.#process.done]);
    clearTimeout(timer);
    assert.ok(!ended, `The client ended early:\n${ended?.stdout}${ended?.stderr}`);
    this.#arrival = Promise.withResolvers();
  }

  async #answer(request) {
    const { protocol } = this.#driver;
    if (request.method !== "POST" || !protocol.route.test(new URL(request.url).pathname)) {
      return new Response("{}", { status: 404 });
    }
    const body = await request.json();
    // A request without tools is on the side, for a title or the like.
    const call = !body.tools?.length ? undefined : await new Promise((reply) => {
      this.request = body;
      this.#reply = reply;
      this.#arrival.resolve();
    });
    const events = protocol.reply(call).map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${
        typeof event === "string" ? event : JSON.stringify(event)
      }\n\n`
    );
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  }
}
