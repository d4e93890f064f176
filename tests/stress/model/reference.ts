/**
 * The rules as a user would state them. It shares no code with the product, and does not predict commands: it is
 * shown what each one did to a real repository.
 *
 * @module
 */

import { difference, isClean, linesAnywhere, linesIn } from "./disk.ts";

export const PERSON = { name: "person" };
const [LEASE_TTL, LONGEST_CALL] = [3, 10];

export class Reference {
  /** In minutes. */
  now = 0;
  lock;
  lease;
  sessions = [];
  /** By number: the `author`, and the `suspects` whom a hook cannot tell from the author. */
  edits = [];
  /** Who removed or moved each path. That leaves no line to go by. */
  movers = new Map();
  /** The edits that are in a commit, and the lines that the person has overwritten or removed. */
  committed = new Set();
  dropped = new Set();
  stashers = new Map();
  /** Whose work was in each path that the person has changed since a hook last looked over the tree. */
  unseen = new Map();
  /** The calls that named files. A move bears its time in whole seconds, so it can pass for theirs `until` later. */
  namings = [];

  constructor(claim) {
    this.claim = claim;
  }

  /** `unsure` follows a clock that was set back, until the session is heard from. */
  stateOf(session) {
    if (!session || session.closed) return "closed";
    if (session.unsure) return "unsure";
    const calls = [...session.open, ...session.running.values()].filter(({ at }) => this.now - at < LONGEST_CALL);
    if (this.now - session.seen < LEASE_TTL || calls.some(({ mayEnd }) => !mayEnd)) return "active";
    return calls.length ? "unsure" : "idle";
  }

  relation(caller, author) {
    if (author.session !== caller.session) return this.stateOf(author.session);
    return !caller.agent || caller.agent === author.agent ? "mine" : "active";
  }

  /** Whether someone else holds the checkout: `yes`, `no` or `unsure`. */
  isHeldAgainst({ session }) {
    if (this.lock) return session && this.lock.session === session ? "no" : "yes";
    if (!this.lease || this.lease === session) return "no";
    return { active: "yes", unsure: "unsure" }[this.stateOf(this.lease)] ?? "no";
  }

  /** The edits behind some lines, but for those that are safe in a commit. */
  editsIn(lines) {
    return [...lines].map((line) => line.split(" ")[1]).filter((token) => token && !this.committed.has(token))
      .map((token) => this.edits[parseInt(token)]);
  }

  /** Lines that are nowhere any more. A `was` line only marks where overwritten work stood. */
  lost(before, after) {
    return [...linesAnywhere(before).difference(linesAnywhere(after))]
      .filter((line) => line.startsWith("by ") && !this.dropped.has(line) && this.editsIn([line]).length);
  }

  /** Whether the hook `must` object to a command that has this outcome, and whether it `may`. */
  duty(caller, { kind, names = [], aim }, before, after) {
    const rivals = ["active", "idle", "unsure"];
    const sharing = this.claim === "files";
    const judge = (matters, certain, lines, paths, others = []) => {
      const counts = (actor) => matters.includes(this.relation(caller, actor));
      const surely = (actor) =>
        counts(actor) && (matters.includes("idle") || this.relation(caller, actor) === "active");
      const possible = [
        ...this.editsIn(lines).flatMap(({ author, suspects }) => [author, ...suspects]),
        ...paths.flatMap((path) => this.movers.get(path) ?? []),
        ...others,
      ];
      return {
        must: this.editsIn(certain.filter((line) => line.startsWith("by ")))
          .some(({ author, suspects }) => surely(author) && suspects.every(surely)),
        may: possible.some(counts),
      };
    };
    const { lines, paths } = difference(before, after);
    // To commit a file's removal touches what it holds, and a command that Git rejects is judged as if it worked.
    const reached = [...paths.filter((path) => !after.index[path]), ...aim && !before.index[aim] ? [aim] : []];
    const [near, places] = [[...lines, ...reached.flatMap((path) => before.work[path] ?? [])], [...paths, ...reached]];
    const [[id, entry] = []] = Object.entries(before.stashes);
    switch (kind) {
      case "discard":
        return judge([...rivals, "closed"], this.lost(before, after), near, places);
      case "gather":
        return judge(sharing ? rivals : ["active", "unsure"], lines, near, places);
      case "pop":
      case "drop": {
        if (!id) break;
        const maker = this.stashers.get(id);
        if (rivals.includes(this.relation(caller, maker))) return { must: true, may: true };
        const hasOwn = Object.keys(before.stashes).some((id) => this.stashers.get(id).session === caller.session);
        if (kind === "pop") return { must: false, may: maker === PERSON && hasOwn };
        const lost = this.lost(before, after)
          .filter((line) => !maker.session || this.editsIn([line])[0].author.session !== maker.session);
        return judge([...rivals, "closed"], lost, linesIn(entry), [...this.movers.keys()], [maker]);
      }
      case "write":
      case "sweep": {
        if (!sharing) break;
        const files = kind === "write" ? names : Object.keys(before.work).filter((path) => path.startsWith("src/"));
        const present = files.flatMap((path) => [...before.work[path] ?? [], ...before.index[path] ?? []]);
        const otherSessions = files.filter((path) => paths.includes(path)).flatMap((path) => before.work[path] ?? [])
          .filter((line) => this.editsIn([line]).some(({ author }) => author.session !== caller.session));
        const underWay = this.sessions.flatMap(({ open }) => open).filter(({ names }) =>
          names.some((name) => files.includes(name))
        );
        return judge(rivals, otherSessions, present, files, underWay.map(({ actor }) => actor));
      }
    }
    return { must: false, may: false };
  }

  /** Takes note of what a command really did. */
  observe(actor, { kind, names = [] }, before, after) {
    for (const id of Object.keys(after.stashes)) if (!before.stashes[id]) this.stashers.set(id, actor);
    const place = kind === "untrack" ? "index" : "work";
    const gone = Object.keys(before[place]).filter((path) => !after[place][path]);
    if (gone.length && ["write", "discard", "untrack"].includes(kind)) {
      const places = [...gone, ...names, ...Object.keys(after.work).filter((path) => !before.work[path])];
      const lines = places.flatMap((path) => before.work[path] ?? []);
      const involved = [
        ...[actor, ...this.suspectsFor(actor)],
        ...this.namings.filter(({ names, until }) => until > Date.now() && names.some((name) => places.includes(name)))
          .map((naming) => naming.actor),
        ...this.editsIn(lines).flatMap(({ author, suspects }) => [author, ...suspects]),
        ...places.flatMap((path) => [...this.movers.get(path) ?? [], ...this.unseen.get(path) ?? []]),
      ];
      for (const path of places) this.movers.set(path, involved);
    }
    if (actor === PERSON) {
      for (const line of linesIn(before.work).difference(linesIn(after.work))) this.dropped.add(line);
    }
    this.#blur(actor, kind, before, after);
    for (const line of linesIn(after.head)) this.committed.add(line.split(" ")[1]);
    if (Object.keys(after.stashes).length) return;
    for (const path of this.movers.keys()) if (isClean(after, path)) this.movers.delete(path);
  }

  /** The limits of what a hook can know. `docs/reliability.md` states them. */
  #blur(actor, kind, before, after) {
    const changed = difference(before, after, ["work"]);
    const editsAt = ({ work }) => this.editsIn(changed.paths.flatMap((path) => work[path] ?? []));
    const movesFiles = changed.paths.some((path) => !after.work[path]);
    if (actor === PERSON && (movesFiles || ["gather", "pop"].includes(kind))) {
      for (const edit of [...editsAt(before), ...editsAt(after)]) edit.suspects.push(PERSON);
    }
    if (actor === PERSON) {
      const authors = editsAt(before).flatMap(({ author, suspects }) => [author, ...suspects]);
      for (const path of changed.paths) this.unseen.set(path, [PERSON, ...authors, ...this.unseen.get(path) ?? []]);
    }
    if (kind === "unknown" || kind === "sweep") {
      const earlier = changed.paths.flatMap((path) => this.unseen.get(path) ?? []);
      for (const edit of this.editsIn(changed.lines)) edit.suspects.push(...earlier);
    }
    if (kind === "unknown" || actor === PERSON) {
      for (const edit of editsAt(before)) if (edit.unseen && edit.author !== actor) edit.suspects.push(actor);
    }
  }

  /** While a call seems to be running, a change that no tool announces may be that call's. */
  suspectsFor(actor) {
    return this.sessions.flatMap(({ open }) => open).filter(({ at }) => this.now - at < LONGEST_CALL)
      .map((call) => call.actor).filter((other) => other.name !== actor.name);
  }
}
