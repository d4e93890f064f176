/** What the author of a change is to one caller today. @module */

import { type Actor, currentSession, distinctActors, PERSON, readSession } from "./sessions.ts";
import type { Store } from "./store.ts";

/** Someone whose work is in a change. */
export interface Owner {
  /** `person` also stands for a session that has closed. */
  readonly kind: "mine" | "active" | "idle" | "person";
  /** Empty for the person. */
  readonly session: string;
  /** The subagent, if it was one. */
  readonly agent?: string;
  /** The session's client, such as `claude`. */
  readonly client?: string;
  /** The caller is a subagent, and this is its main agent or a sibling. */
  readonly relative?: boolean;
}

export class Owners {
  readonly #known = new Map<string, Omit<Owner, "agent">>();

  constructor(readonly store: Store, readonly caller: Partial<Actor>, readonly ttl: number, readonly now: number) {}

  of(authors: readonly Actor[]): Owner[] {
    return distinctActors(authors.map(({ session, agent }) => {
      const owner = this.#known.getOrInsertComputed(session, () => this.#ownerOf(session));
      if (owner.kind === "person") return owner;
      // A main agent answers for its subagents, but a subagent only for itself.
      const isRelative = owner.kind === "mine" && this.caller.agent !== undefined && this.caller.agent !== agent;
      return { ...owner, agent, ...isRelative && { kind: "active" as const, relative: true } };
    }));
  }

  #ownerOf(author: string): Omit<Owner, "agent"> {
    const id = author && currentSession(this.store, author);
    const session = id ? readSession(this.store, id, this.ttl, this.now) : undefined;
    if (id && id === this.caller.session) return { kind: "mine", session: id, client: session?.client };
    if (!session || session.state === "closed") return { kind: "person", ...PERSON };
    return { kind: session.state, session: id, client: session.client };
  }
}

/** Whether an owner is another agent that may come back to its work. */
export function isRival({ kind }: Owner): boolean {
  return kind === "active" || kind === "idle";
}
