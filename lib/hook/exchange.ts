/** One event's dealings with the store, and the answer that comes of them. @module */

import type { Adapter, Answer } from "../harness/adapter.ts";
import type { HookEvent } from "../harness/event.ts";
import type { Database } from "../holds/database.ts";
import { flagNotices, isFirstTime, leaveNotice, takeNotices } from "../holds/notices.ts";
import { hearFrom, LONGEST_SILENCE, markSubagent, setMidTurn, type Sighting } from "../holds/sessions.ts";
import { describe, type Finding, OUR_NAME, type Verdict } from "../policy/verdict.ts";
import { addWarning } from "../warnings.ts";
import type { Scene } from "./scene.ts";

export interface Installation {
  readonly adapter: Adapter;
  /** How the commands in a message start. */
  readonly cli?: string;
  /** The client has moved on, and will read no answer. */
  readonly detached?: boolean;
  readonly openRescue: () => Database;
}

const MOST_NOTES = 10;

export class Exchange {
  readonly adapter: Adapter;
  readonly sighting: Sighting;
  readonly #notes: Finding[] = [];

  constructor(readonly scene: Scene, readonly event: HookEvent, readonly installation: Installation) {
    this.adapter = installation.adapter;
    const late = !["start", "prompt", "before-tool"].includes(event.moment);
    this.sighting = { client: this.adapter.client, pid: event.pid, place: scene.place, late };
  }

  /** Runs `work` in one transaction with the heartbeat. */
  record<T>(work: () => T): T {
    const { store, actor, now } = this.scene;
    return store.transaction(() => {
      hearFrom(store, actor, this.sighting, now);
      if (!this.sighting.late) markSubagent(store, actor, now + LONGEST_SILENCE);
      if (!this.sighting.late && !actor.agent && this.event.moment !== "start") setMidTurn(store, actor.session, true);
      const result = work();
      this.scene.saveLedgers();
      return result;
    });
  }

  tell(...notes: Finding[]): void {
    this.#notes.push(...notes);
  }

  answer(verdict?: Verdict): Answer {
    const { store, session, actor, problems } = this.scene;
    const { adapter, cli, detached } = this.installation;
    const isNews = (key: string | undefined) => !key || isFirstTime(store, session, `${actor.agent ?? ""} ${key}`);
    for (const problem of problems) if (isNews(problem)) addWarning(problem);

    const fresh = this.#notes.filter(({ root, key }) => this.scene.settingsAt(root).enforce !== "off" && isNews(key));
    const waived = verdict?.waived.length ? describe("warning, not enforced: ", verdict.waived, cli) : undefined;
    const texts = [...waived ? [waived] : [], ...fresh.map((note) => describe("", [note], cli))];
    const objects = verdict !== undefined && verdict.decision !== "pass";
    if (objects || (!detached && adapter.hearsAt.includes(this.event.moment))) {
      texts.push(
        ...takeNotices(store, session).map((text) => text.startsWith(OUR_NAME) ? text : `${OUR_NAME}: ${text}`),
      );
    } else for (const text of texts.splice(0)) leaveNotice(store, session, text);
    if (adapter.hearsAt.includes("after-tool")) flagNotices(store, adapter.client);

    if (!objects) return { note: texts.slice(0, MOST_NOTES).join("\n") || undefined, warning: waived };
    const reason = describe(verdict.decision === "deny" ? "refused: " : "", verdict.objections, cli);
    return { objection: { decision: verdict.decision, reason: [reason, ...texts.slice(0, MOST_NOTES)].join("\n") } };
  }
}
