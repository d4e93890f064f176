/** Times contenders in turn, so that whatever else the machine is doing weighs on all alike. @module */

export interface Contender {
  readonly name: string;
  /** Not timed. */
  prepare?(round: number): unknown;
  run(round: number): unknown;
}

const WARM_UP_ROUNDS = 3;

/** Prints each contender's median, and how the first compares with it. */
export async function compare(title: string, contenders: readonly Contender[], rounds: number): Promise<void> {
  const samples = contenders.map((): number[] => []);
  const warmUp = Math.min(rounds - 1, WARM_UP_ROUNDS);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [position, { prepare, run }] of contenders.entries()) {
      await prepare?.(round);
      const start = performance.now();
      await run(round);
      if (round >= warmUp) samples[position].push(performance.now() - start);
    }
  }
  const [ours, ...others] = samples.map((times) => times.sort((a, b) => a - b)[times.length >> 1]);
  const ratios = others.map((theirs, position) => {
    const ratio = ours > theirs ? `${(ours / theirs).toFixed(2)}x its time` : `${(theirs / ours).toFixed(2)}x as fast`;
    return `${contenders[position + 1].name} ${theirs.toFixed(1)} ms (${ratio})`;
  });
  console.log([`${title.padEnd(44)} ${ours.toFixed(1).padStart(7)} ms`, ...ratios].join("   "));
}
