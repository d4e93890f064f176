import assert from "node:assert/strict";
import { entry, World } from "../support/world.ts";
import { effort, report, SEED } from "./effort.ts";
import { PARSERS } from "./fuzz/parsers.ts";

const ignore = Deno.build.os === "windows";

Deno.test("No input makes a parser crash, hang or exhaust memory", { ignore }, async () => {
  using world = new World();
  const runs = effort(20, 1000);
  const capped = ["sh", "-c", `ulimit -t ${effort(60, 240)}; exec "$@"`, "sh"];
  const command = [...capped, ...entry("tests/stress/fuzz/main.ts"), String(SEED), String(runs)];
  const { code, stdout, stderr } = await world.run(command, { env: { TMPDIR: world.home } });
  assert.equal(code, 0, stderr.slice(-1000));
  assert.equal(stdout, "", stdout);
  report({ parsers: Object.keys(PARSERS).length, runs });
});
