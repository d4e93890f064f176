/** What the rules have to say of a call, and how that reads. @module */

import { distinctBy } from "../lists.ts";
import type { Settings } from "../settings.ts";
import { shellCommand } from "../text.ts";

/** A command that is sure to pass the hook, and what it is for. */
export interface Remedy {
  readonly purpose: string;
  /** Run one after another. */
  readonly commands: readonly (readonly string[])[];
}

/** Others' text in `summary` and `details` is already quoted. */
export interface Finding {
  readonly weight: "deny" | "ask" | "note";
  readonly root: string;
  readonly summary: string;
  readonly details?: readonly string[];
  readonly remedies?: readonly Remedy[];
  /** A note is given once for each key. */
  readonly key?: string;
}

export interface Verdict {
  readonly decision: "pass" | "deny" | "ask";
  /** The findings behind a `deny` or an `ask`. */
  readonly objections: readonly Finding[];
  /** Objections that `enforce: warn` lets through. */
  readonly waived: readonly Finding[];
  readonly notes: readonly Finding[];
}

export const OUR_NAME = "project-lock";
const MOST_FINDINGS = 3;

export function decide(
  findings: readonly Finding[],
  canAsk: boolean,
  enforcementAt: (root: string) => Settings["enforce"],
): Verdict {
  const distinct = distinctBy(findings, ({ summary, details }) => `${summary}${details}`);
  const { note = [], warn = [], deny = [] } = Object.groupBy(
    distinct.filter(({ root }) => enforcementAt(root) !== "off"),
    ({ weight, root }) => weight === "note" ? weight : enforcementAt(root),
  );
  const refusals = deny.filter(({ weight }) => weight === "deny");
  const decision = !deny.length ? "pass" : refusals.length || !canAsk ? "deny" : "ask";
  return { decision, objections: refusals.length ? refusals : deny, waived: warn, notes: note };
}

/** `cli` is how this installation's command is started. */
export function describe(lead: string, findings: readonly Finding[], cli: string = OUR_NAME): string {
  const spell = ([program, ...args]: readonly string[]) => shellCommand(program === OUR_NAME ? cli : program, ...args);
  const lines = findings.slice(0, MOST_FINDINGS).flatMap(({ summary, details = [], remedies = [] }) => [
    `${OUR_NAME}: ${lead}${summary}`,
    ...details,
    ...remedies.flatMap(({ purpose, commands }) => [`${purpose}:`, `    ${commands.map(spell).join(" && ")}`]),
  ]);
  const unsaid = findings.length - MOST_FINDINGS;
  return [...lines, ...unsaid > 0 ? [`${OUR_NAME}: and ${unsaid} more.`] : []].join("\n");
}
