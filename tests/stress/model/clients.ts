/** The agents' clients and the clock: all that happens around tool calls, told to the hook and the reference. @module */

import { setTimeout as sleep } from "node:timers/promises";
import { Rig } from "../rig.ts";
import { PROGRAMS, TRACKED } from "./moves.ts";
import { PERSON, Reference } from "./reference.ts";

export class Clients {
  seats = {};
  jumps = [];
  processes = [];

  constructor(claim) {
    const files = Object.fromEntries(TRACKED.map((path) => [path, `${path}\n`]));
    this.world = new Rig({ PROJECT_LOCK_CLAIM: claim }, files);
    this.world.write("app/.git/info/attributes", "* merge=union\n");
    for (const [name, body] of Object.entries(PROGRAMS)) this.world.program(name, body);
    this.model = new Reference(claim);
  }

  async stop(actor) {
    const { session } = actor;
    if (!session.midTurn) return;
    for (const agent of [...session.running.keys()]) await this.send({ session, agent }, "SubagentStop");
    await this.send(actor, "Stop");
    this.#windDown(session);
    if (this.model.lease === session) this.model.lease = undefined;
  }

  /** The person presses Escape, of which no hook hears. The next call comes with a new prompt. */
  interrupt({ session }) {
    session.midTurn = false;
  }

  async clear(actor) {
    await this.send(actor, "SessionEnd", { reason: "clear" });
    actor.session.id += "+";
    this.#windDown(actor.session);
    await this.send(actor, "SessionStart", { source: "clear" });
  }

  async end(actor) {
    await this.send(actor, "SessionEnd", { reason: "exit" });
    this.close(actor.session);
    delete this.seats[actor.name];
  }

  async resume(actor) {
    await this.end(actor);
    this.seats[actor.name] = Object.assign(actor.session, { closed: false, process: this.#spawn() });
    await this.send(actor, "SessionStart", { source: "resume" });
  }

  async crash({ name, session }) {
    session.process.kill("SIGKILL");
    await session.process.status;
    session.crashed = true;
    delete this.seats[name];
  }

  /** On a whole second, since some file times come in those. */
  async jump(_, { minutes }) {
    const at = Math.ceil(Date.now() / 1000) * 1000;
    await sleep(at + 20 - Date.now());
    if (!this.jumps.length) this.world.deno.push("--preload", import.meta.resolve("./clock.js"));
    this.jumps.push({ at, by: minutes * 60_000 });
    this.world.env.CLOCK_JUMPS = JSON.stringify(this.jumps);
    if (minutes > 0) this.model.now += minutes;
    else for (const session of this.model.sessions) session.unsure = true;
  }

  async actor(name) {
    if (name === "person") return PERSON;
    const [seat, agent] = name.split("/");
    if (!this.seats[seat]) {
      const id = `${seat}-${this.model.sessions.length}`;
      const session = this.seats[seat] = { id, process: this.#spawn(), open: [], running: new Map() };
      this.model.sessions.push(session);
      await this.send({ session }, "SessionStart", { source: "startup" });
    }
    return { name, session: this.seats[seat], agent };
  }

  async beginTurn({ session }) {
    if (session.midTurn) return;
    await this.send({ session }, "UserPromptSubmit");
    for (const edit of this.model.edits) edit.unseen = false;
    this.model.unseen.clear();
    Object.assign(session, { midTurn: true, open: session.open.filter(({ actor }) => actor.agent) });
  }

  agentFor({ session, agent }) {
    return this.world.agent(session.id, {
      agent: agent && `${agent}-of-${session.id.replaceAll("+", "")}`,
      pid: session.process.pid,
    });
  }

  send(actor, event, fields) {
    const { session, agent } = actor;
    session.seen = this.model.now;
    session.unsure &&= session.open.length + session.running.size > 0;
    if (agent && event === "PreToolUse") session.running.set(agent, { at: this.model.now });
    return this.agentFor(actor).send(event, fields);
  }

  #windDown(session) {
    Object.assign(session, { midTurn: false, open: [], running: new Map() });
  }

  close(session) {
    this.#windDown(session);
    session.closed = true;
    if (this.model.lease === session) this.model.lease = undefined;
  }

  /** Stands for the client's process. */
  #spawn() {
    this.processes.push(new Deno.Command("cat", { stdin: "piped", stdout: "null" }).spawn());
    return this.processes.at(-1);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.processes.map((process) => process.stdin.close().then(() => process.status)));
    this.world[Symbol.dispose]();
  }
}
