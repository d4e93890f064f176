/** Plays a scenario against the real hook and CLI, and compares each answer with the reference. @module */

import assert from "node:assert/strict";
import { bytesOf, entriesWithin, openRescue } from "../../../lib/holds/rescue.ts";
import { Clients } from "./clients.ts";
import { look } from "./disk.ts";
import { COMMANDS } from "./moves.ts";
import { PERSON } from "./reference.ts";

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

class Game extends Clients {
  story = [];

  constructor(claim, tally) {
    super(claim);
    this.count = (what) => tally[what] = (tally[what] ?? 0) + 1;
  }

  async make(move) {
    this.count("moves");
    if (move.move !== "call") this.story.push(`${move.who ?? move.minutes}: ${move.move}`);
    await this[move.move](move.who ? await this.actor(move.who) : undefined, move);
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

    await this.beginTurn(actor);
    const { session } = actor;
    const [{ tool, names }] = commands;
    const call = {
      ...tool && commands.length === 1
        ? { tool_name: tool, tool_input: { file_path: `${world.root}/${names[0]}` } }
        : { tool_name: "Bash", tool_input: { command: text } },
      tool_use_id: crypto.randomUUID(),
    };
    const held = model.isHeldAgainst(actor);
    const answer = await this.send(actor, "PreToolUse", call);
    this.story.push(`${actor.name}: ${call.tool_name} ${text} => ${answer.decision} (${fate})`);
    this.count(answer.decision);

    const barred = answer.decision === "deny" && /is in use by someone else|which the lock on/.test(answer.text);
    assert.ok(held !== "yes" || barred || commands.every(({ kind }) => kind === "drop"), "Two holders");
    assert.ok(held !== "no" || !barred, `Refused with no holder\n${answer.text}`);
    if (barred) return;

    const runs = answer.decision !== "deny" && fate !== "declined";
    const { must, may, lost } = await (runs ? this.#run(actor, commands, world.root) : this.#rehearse(actor, commands));
    // To stage a file by name is to choose it for the commit.
    const isChosen = /git add \w.*git commit/.test(text) && !lost.length;
    assert.ok(!must || isChosen || answer.decision !== "pass", "Silence over someone else's work");
    // Within one call, the hook assumes the worst of what is moved, popped, unstaged or removed.
    const isVague = /(mv |pop|--cached|git reset -q;).*(git|rm)|rm -f.*commit -qam/.test(text);
    assert.ok(may || isVague || answer.decision === "pass", `A needless objection\n${answer.text}`);
    if (answer.decision === "deny") return;
    this.#expectSaved(lost);

    const naming = { actor, names: commands.flatMap(({ names = [] }) => names) };
    model.namings.push({ ...naming, until: fate === "run" ? Date.now() + 2000 : Infinity });
    const leases = model.claim === "checkout" && !model.lock &&
      commands.some(({ kind }) => !["unknown", "drop"].includes(kind));
    if (leases) model.lease = session;
    if (fate === "run") {
      for (const edit of edits) edit.unseen = !actor.agent && model.claim !== "files" && text.includes("generate");
      return void await this.send(actor, "PostToolUse", call);
    }
    // A hook can tell that a question was answered, or that a file tool has written.
    session.open.push({ ...naming, at: model.now, mayEnd: answer.decision === "ask" || call.tool_name !== "Bash" });
    // Nothing shows who else was at work meanwhile.
    for (const edit of edits) edit.suspects.push(PERSON);
  }

  /** Only the CLI can see that a process has gone. */
  async check() {
    const { json } = await this.world.pl(["check", "--json"]);
    for (const session of this.model.sessions) if (session.crashed) this.close(session);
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

  async #ours(actor, words) {
    if (actor === PERSON) return this.world.pl(words.split(" "));
    await this.beginTurn(actor);
    const call = { tool_name: "Bash", tool_input: { command: `project-lock ${words}` }, tool_use_id: words };
    assert.equal((await this.send(actor, "PreToolUse", call)).decision, "pass", "Our own command was refused");
    const result = await this.world.pl(words.split(" "), { env: this.agentFor(actor).env });
    await this.send(actor, "PostToolUse", call);
    return result;
  }

  async #run(actor, commands, root) {
    const { model } = this;
    const [start, total] = [this.disk, { must: false, may: false }];
    let isOffCourse = false;
    for (const command of commands) {
      const seconds = Math.floor((Date.now() + this.jumps.reduce((sum, { by }) => sum + by, 0)) / 1000);
      const after = await look(this.world, root, command.text, { GIT_COMMITTER_DATE: `${seconds} +0000` });
      if (after.conflict) throw new Conflict();
      const { must, may } = model.duty(actor, command, this.disk, after);
      Object.assign(total, { must: total.must || (must && !isOffCourse), may: total.may || may });
      // The hook judges a call as if its steps worked. What is lost after one that fails must only have been saved.
      isOffCourse ||= after.failed && /^(mv|git (mv|stash -|commit))/.test(command.text);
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
}
