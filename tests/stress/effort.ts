/** How hard to try. `deno task stress` sets the variables; without them the tests are a quick, fixed slice. @module */

export const LONG = Deno.env.has("STRESS_SEED");
export const SEED = Number(Deno.env.get("STRESS_SEED") ?? 1);

export function effort(quick, long) {
  return LONG ? Math.ceil(long * Number(Deno.env.get("STRESS_SCALE") ?? 1)) : quick;
}

export function report(figures) {
  if (LONG) console.log(figures);
}

/** Runs `work` on each item, a few at a time. */
export async function pooled(items, work) {
  const queue = items.values();
  await Promise.all(Array.from({ length: 3 }, async () => {
    for (const item of queue) await work(item);
  }));
}
