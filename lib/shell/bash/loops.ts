/** Loops. One whose end we can see is followed to that end, and any other for a few rounds. @module */

import type { ArithmeticFor, For, Select, While } from "unbash";
import { UNKNOWN } from "../gaps.ts";
import { joinShells, type Shell } from "../shell.ts";
import type { Streams } from "../streams.ts";
import { evaluate, testArithmetic } from "./arithmetic.ts";
import { branchOnStatus, runNode, stepEach } from "./interpret.ts";
import { expandWord } from "./words.ts";

/** A second round shows what the first one's `cd` or assignment leads to. */
const OPEN_ROUNDS = 2;
/** After this many rounds, a loop's counters become unknown. */
const MOST_COUNTED_ROUNDS = 20;

type Step = (shell: Shell) => Shell[];

export function runFor({ name, wordlist, body }: For | Select, shell: Shell, streams: Streams): Shell[] {
  const items = wordlist?.flatMap((word) => expandWord(word, shell)) ?? shell.memory.parameters.slice(1);
  const round = (shells: Shell[], item: string) =>
    stepEach(shells, (from) => {
      from.set(name.value, [item]);
      return resumeAfter("continue", runNode(body, from, streams));
    });
  return afterLoop(items.reduce(round, [shell]));
}

export function runWhile({ kind, clause, body }: While, shell: Shell, streams: Streams): Shell[] {
  const enter: Step = (from) => resumeAfter("continue", runNode(body, from, streams));
  return repeat(shell, streams, (shells) => {
    const tested = stepEach(shells, (from) => runNode(clause, from, streams));
    return kind === "while" ? branchOnStatus(tested, enter, leave) : branchOnStatus(tested, leave, enter);
  });
}

export function runCounted({ initialize, test, update, body }: ArithmeticFor, shell: Shell, streams: Streams): Shell[] {
  const advance: Step = (from) => {
    evaluate(update, from);
    return [from];
  };
  const enter: Step = (from) => stepEach(resumeAfter("continue", runNode(body, from, streams)), advance);
  evaluate(initialize, shell);
  return repeat(
    shell,
    streams,
    (shells) => branchOnStatus(stepEach(shells, (from) => [from.ending(testArithmetic(test, from))]), enter, leave),
  );
}

const leave: Step = (shell) => [Object.assign(shell, { leaving: "break" })];

function repeat(start: Shell, { input }: Streams, round: (shells: Shell[]) => Shell[]): Shell[] {
  let shells = [start];
  const running = () => shells.find(({ leaving }) => !leaving);
  // Reading a line or shifting a parameter is progress towards an end that we can see.
  const progress = () => `${input.position} ${running()?.memory.parameters.length}`;
  for (let open = 0, counted = 0, shell; open < OPEN_ROUNDS && (shell = running());) {
    const before = progress(), { variables } = shell.memory;
    shells = round(shells);
    if (progress() !== before) continue;
    const counters = [...running()?.memory.variables ?? []]
      .filter(([name, [value]]) => /^-?\d+$/.test(value) && value !== variables.get(name)?.[0]);
    if (!counters.length) open++;
    else if (++counted >= MOST_COUNTED_ROUNDS || shells.length > 1) {
      for (const end of shells) for (const [name] of counters) end.set(name, [UNKNOWN]);
      if (counted > MOST_COUNTED_ROUNDS) open++;
    }
  }
  return afterLoop(shells);
}

/** The shells, with those that were leaving for `reason` running again. */
export function resumeAfter(reason: Shell["leaving"], shells: Shell[]): Shell[] {
  for (const shell of shells) if (shell.leaving === reason) shell.leaving = undefined;
  return joinShells(shells);
}

function afterLoop(shells: Shell[]): Shell[] {
  return resumeAfter("break", shells).map((shell) => shell.leaving ? shell : shell.ending("likely"));
}
