/** Loops. One whose end we can see is followed to that end, and any other for a few rounds. @module */

import type { ArithmeticFor, For, Select, While } from "unbash";
import { evaluate, testArithmetic } from "./arithmetic.ts";
import { branch, each, run } from "./interpret.ts";
import { joined, type Shell, type Streams } from "./state.ts";
import { UNKNOWN } from "./values.ts";
import { expandWord } from "./words.ts";

/** A second round shows what the first one's `cd` or assignment leads to. */
const OPEN_ROUNDS = 2;
/** After this many rounds, a loop's counters become unknown. */
const MOST_COUNTED_ROUNDS = 20;

type Step = (shell: Shell) => Shell[];

export function runFor({ name, wordlist, body }: For | Select, shell: Shell, streams: Streams): Shell[] {
  const items = wordlist?.flatMap((word) => expandWord(word, shell)) ?? shell.memory.parameters.slice(1);
  const round = (shells: Shell[], item: string) =>
    each(shells, (from) => {
      from.set(name.value, [item]);
      return resumed("continue", run(body, from, streams));
    });
  return afterLoop(items.reduce(round, [shell]));
}

export function runWhile({ kind, clause, body }: While, shell: Shell, streams: Streams): Shell[] {
  const enter: Step = (from) => resumed("continue", run(body, from, streams));
  return repeat(shell, streams, (shells) => {
    const tested = each(shells, (from) => run(clause, from, streams));
    return kind === "while" ? branch(tested, enter, leave) : branch(tested, leave, enter);
  });
}

export function runCounted({ initialize, test, update, body }: ArithmeticFor, shell: Shell, streams: Streams): Shell[] {
  const advance: Step = (from) => {
    evaluate(update, from);
    return [from];
  };
  const enter: Step = (from) => each(resumed("continue", run(body, from, streams)), advance);
  evaluate(initialize, shell);
  return repeat(
    shell,
    streams,
    (shells) => branch(each(shells, (from) => [from.ending(testArithmetic(test, from))]), enter, leave),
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
      for (const each of shells) for (const [name] of counters) each.set(name, [UNKNOWN]);
      if (counted > MOST_COUNTED_ROUNDS) open++;
    }
  }
  return afterLoop(shells);
}

/** The shells, with those that were leaving for `reason` running again. */
export function resumed(reason: Shell["leaving"], shells: Shell[]): Shell[] {
  for (const shell of shells) if (shell.leaving === reason) shell.leaving = undefined;
  return joined(shells);
}

function afterLoop(shells: Shell[]): Shell[] {
  return resumed("break", shells).map((shell) => shell.leaving ? shell : shell.ending("likely"));
}
