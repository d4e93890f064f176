/** `deno task stress [SEED [SCALE]]`: the long form of `tests/stress`. The seed is random unless given. @module */

const [seed = String(Math.floor(Math.random() * 1e6)), scale = "1"] = Deno.args;
if (!/^\d{1,9}$/.test(seed) || !(Number(scale) > 0)) {
  console.error("Usage: deno task stress [SEED [SCALE]], with a whole SEED and a SCALE above zero");
  Deno.exit(2);
}

console.log(`To repeat this run: deno task stress ${seed} ${scale}`);
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["test", "-A", "--no-check", "tests/stress/"],
  cwd: new URL("..", import.meta.url),
  env: { STRESS_SEED: seed, STRESS_SCALE: scale },
}).spawn().status;
Deno.exit(code);
