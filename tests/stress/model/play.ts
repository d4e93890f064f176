/** Plays a scenario against the real hook and CLI, and compares each answer with the reference. @module */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { bytesOf, entriesWithin, openRescue } from "../../../lib/holds/rescue.ts";
import { Rig } from "../rig.ts";
import { look } from "./disk.ts";
import { COMMANDS, PROGRAMS, TRACKED } from "./moves.ts";
import { PERSON, Reference } from "./reference.ts";

class Conflict extends Error {}

/** Resolves to the first disagreement, if any, with all that led to it. `tally` counts what was tried. */
export async function play({ claim, moves }, tally = {}) {
  await using game = new Game(claim, tally);
  try {
    game.disk = await look(game.world, game.world.root);
    for (const move of moves) await game.make(move);
  } catch (error) {
    if (error instanceof Conflict) return;
    return [`claim: ${claim}`, ...game.story, error.message].join("\n");
  }
}

class Game {
  story = [];
  seats = {};
  jumps = [];
  processes = [];

  constructor(claim, tally) {
    const files = Object.fromEntries(TRACKED.map((path) => [path, `${path}\n`]));
    this.world = new Rig({ PROJECT_LOCK_CLAIM: claim }, files);
    this.world.write("app/.git/info/attributes", "* merge=union\n");
    for (const [name, body] of Object.entries(PROGRAMS)) this.world.program(name, body);
    this.model = new Reference(claim);
    this.count = (what) => tally[what] = (tally[what] ?? 0) + 1;
  }

  async make(move) {
    this.count("moves");
    if (move.move !== "call") this.story.push(`${move.who ?? move.minutes}: ${move.move}`);
    await this[move.move](move.who ? await this.#actor(move.who) : undefined, move);
  }

  async call(actor, { commands: wanted, fate }) {
    const { model, world } = this;
    const edits = wanted.map(() => ({ author: actor, suspects: model.suspectsFor(actor), unseen: true }));
    const commands = wanted.map((command, at) =>
      COMMANDS[command.name]({ ...command, n: model.edits.push(edits[at]) - 1 })
    );
    const text = commands.map(({ text }) => text).join("; ");
    if (actor === PERSON) {
      this.story.push(`person: ${text}`);
      return void await this.#run(actor, commands, world.root);
    }

    await this.#beginTurn(actor);
    const { session } = actor;
    const [{ tool, names }] = commands;
    const call = {
      ...tool && commands.length === 1
        ? { tool_name: tool, tool_input: { file_path: `${world.root}/${names[0]}` } }
        : { tool_name: "Bash", tool_input: { command: text } },
      tool_use_id: crypto.randomUUID(),
    };
    const held = model.isHeldAgainst(actor);
    const answer = await this.#send(actor, "PreToolUse", call);
    this.story.push(`${actor.name}: ${call.tool_name} ${text} => ${answer.decision} (${fate})`);
    this.count(answer.decision);

    const barred = answer.decision === "deny" && /is in use by someone else|which the lock on/.test(answer.text);
    assert.ok(held !== "yes" || barred || commands.every(({ kind }) => kind === "drop"), "Two holders");
    assert.ok(held !== "no" || !barred, `Refused with no holder\n${answer.text}`);
    if (barred) return;

    const runs = answer.decision !== "deny" && fate !== "declined";
    const { must, may, lost } = await (runs ? this.#run(actor, commands, world.root) : this.#rehearse(actor, commands));
    assert.ok(!must || answer.decision !== "pass", "Silence over someone else's work");
    // The hook is not told what `git mv` stages and what `git reset` unstages, so within one call it assumes the worst.
    const isVague = /git (mv|reset -q;).*(git|rm)/.test(text);
    assert.ok(may || isVague || answer.decision === "pass", `A needless objection\n${answer.text}`);
    if (answer.decision === "deny") return;
    this.#expectSaved(lost);

    const leases = model.claim === "checkout" && !model.lock &&
      commands.some(({ kind }) => !["unknown", "drop"].includes(kind));
    if (leases) model.lease = session;
    if (fate === "run") {
      for (const edit of edits) edit.unseen = !actor.agent && model.claim !== "files" && text.includes("generate");
      return void await this.#send(actor, "PostToolUse", call);
    }
    // Nothing shows whether it ran, or who else was at work meanwhile.
    session.open.push({ actor, at: model.now, names: commands.flatMap(({ names = [] }) => names) });
    for (const edit of edits) edit.suspects.push(PERSON);
  }

  async stop(actor) {
    const { session } = actor;
    if (!session.midTurn) return;
    for (const agent of [...session.running.keys()]) await this.#send({ session, agent }, "SubagentStop");
    await this.#send(actor, "Stop");
    this.#windDown(session);
    if (this.model.lease === session) this.model.lease = undefined;
  }

  /** The person presses Escape, of which no hook hears. The next call comes with a new prompt. */
  interrupt({ session }) {
    session.midTurn = false;
  }

  async clear(actor) {
    await this.#send(actor, "SessionEnd", { reason: "clear" });
    actor.session.id += "+";
    this.#windDown(actor.session);
    await this.#send(actor, "SessionStart", { source: "clear" });
  }

  async end(actor) {
    await this.#send(actor, "SessionEnd", { reason: "exit" });
    this.#close(actor.session);
    delete this.seats[actor.name];
  }

  async resume(actor) {
    await this.end(actor);
    this.seats[actor.name] = Object.assign(actor.session, { closed: false, process: this.#spawn() });
    await this.#send(actor, "SessionStart", { source: "resume" });
  }

  async crash({ name, session }) {
    session.process.kill("SIGKILL");
    await session.process.status;
    session.crashed = true;
    delete this.seats[name];
  }

  /** Only the CLI can see that a process has gone. */
  async check() {
    const { json } = await this.world.pl(["check", "--json"]);
    for (const session of this.model.sessions) if (session.crashed) this.#close(session);
    const held = this.model.isHeldAgainst(PERSON);
    if (held !== "unsure") assert.equal(json.locked, held === "yes", "check is wrong");
    return json;
  }

  async acquire(actor) {
    const { locked } = await this.check();
    const { model } = this;
    const held = model.isHeldAgainst(actor);
    const { code } = await this.#ours(actor, "acquire --reason work --duration 1h");
    if (held !== "unsure") assert.equal(code, held === "yes" ? 3 : 0, `acquire is wrong, with locked: ${locked}`);
    if (code === 0) Object.assign(model, { lock: actor, lease: undefined });
  }

  /** By its holder if that is still there, and otherwise by force. */
  async release() {
    const { lock } = await this.check();
    const holder = this.model.lock;
    if (!holder) return;
    const { code, stderr } =
      await (holder.session && !holder.session.closed
        ? this.#ours(holder, "release")
        : this.#ours(PERSON, `release --force --reason abandoned --expect-lock-id ${lock.lock_id}`));
    assert.equal(code, 0, `release failed\n${stderr}`);
    this.model.lock = undefined;
  }

  async adopt(actor) {
    await this.check();
    if ((await this.#ours(actor, "adopt .")).code !== 0) return;
    const { model, disk } = this;
    const stashed = Object.keys(disk.stashes).length > 0;
    for (const edit of model.editsIn([disk.work, disk.index].flatMap((files) => Object.values(files).flat()))) {
      if (model.relation(actor, edit.author) === "mine") edit.suspects.push(actor);
      else Object.assign(edit, { author: actor, suspects: stashed ? [edit.author, ...edit.suspects] : [] });
    }
    for (const [path, movers] of model.movers) model.movers.set(path, stashed ? [actor, ...movers] : [actor]);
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

  async #actor(name) {
    if (name === "person") return PERSON;
    const [seat, agent] = name.split("/");
    if (!this.seats[seat]) {
      const id = `${seat}-${this.model.sessions.length}`;
      const session = this.seats[seat] = { id, process: this.#spawn(), open: [], running: new Map() };
      this.model.sessions.push(session);
      await this.#send({ session }, "SessionStart", { source: "startup" });
    }
    return { name, session: this.seats[seat], agent };
  }

  async #beginTurn({ session }) {
    if (session.midTurn) return;
    await this.#send({ session }, "UserPromptSubmit");
    for (const edit of this.model.edits) edit.unseen = false;
    Object.assign(session, { midTurn: true, open: session.open.filter(({ actor }) => actor.agent) });
  }

  #agentFor({ session, agent }) {
    return this.world.agent(session.id, { agent: agent && `${agent}-of-${session.id}`, pid: session.process.pid });
  }

  #send(actor, event, fields) {
    const { session, agent } = actor;
    session.seen = this.model.now;
    session.unsure &&= session.open.length + session.running.size > 0;
    if (agent && event === "PreToolUse") session.running.set(agent, { at: this.model.now });
    return this.#agentFor(actor).send(event, fields);
  }

  async #ours(actor, words) {
    if (actor === PERSON) return this.world.pl(words.split(" "));
    await this.#beginTurn(actor);
    const call = { tool_name: "Bash", tool_input: { command: `project-lock ${words}` }, tool_use_id: words };
    assert.equal((await this.#send(actor, "PreToolUse", call)).decision, "pass", "Our own command was refused");
    const result = await this.world.pl(words.split(" "), { env: this.#agentFor(actor).env });
    await this.#send(actor, "PostToolUse", call);
    return result;
  }

  async #run(actor, commands, root) {
    const { model } = this;
    const [start, total] = [this.disk, { must: false, may: false }];
    for (const command of commands) {
      const seconds = Math.floor((Date.now() + this.jumps.reduce((sum, { by }) => sum + by, 0)) / 1000);
      const after = await look(this.world, root, command.text, { GIT_COMMITTER_DATE: `${seconds} +0000` });
      if (after.conflict) throw new Conflict();
      const { must, may } = model.duty(actor, command, this.disk, after);
      Object.assign(total, { must: total.must || must, may: total.may || may });
      model.observe(actor, command, this.disk, after);
      this.disk = after;
    }
    return { ...total, lost: model.lost(start, this.disk) };
  }

  /** Runs a call that was turned down in a copy, to learn what it would have done. */
  async #rehearse(actor, commands) {
    const { world, model, disk } = this;
    const kept = {
      movers: new Map(model.movers),
      committed: new Set(model.committed),
      dropped: new Set(model.dropped),
      stashers: new Map(model.stashers),
    };
    await world.run(["sh", "-c", "rm -rf copy; cp -a app copy; git -C copy status"]);
    const outcome = await this.#run(actor, commands, world.path("copy"));
    Object.assign(model, kept);
    this.disk = disk;
    return outcome;
  }

  #expectSaved(lost) {
    if (!lost.length) return;
    this.count("losses");
    using rescue = openRescue(this.world.state);
    const saved = entriesWithin(rescue).flatMap((entry) =>
      new TextDecoder().decode(bytesOf(rescue, entry)).split("\n")
    );
    const missing = lost.filter((line) => !saved.includes(line));
    assert.ok(!missing.length, `Lost for good\n${missing}`);
  }

  #windDown(session) {
    Object.assign(session, { midTurn: false, open: [], running: new Map() });
  }

  #close(session) {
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
