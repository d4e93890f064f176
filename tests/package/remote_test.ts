import assert from "node:assert/strict";
import { join } from "node:path";
import manifest from "../../deno.json" with { type: "json" };
import { assertRefused, Home, LOCK } from "../install/support.ts";
import { PROJECT } from "../support/world.ts";
import { REGISTRY_ACCESS } from "./registry.ts";

/** Serves the source as JSR does after `deno publish`: with the import map written into each module. */
function serve(request) {
  const { pathname } = new URL(request.url);
  const text = Deno.readTextFileSync(join(PROJECT, pathname))
    .replace(/(?<=from "|import\(")[\w-]+(?=["/])/g, (name) => manifest.imports[name] ?? name);
  const type = { ts: "text/typescript", json: "application/json" }[pathname.split(".").at(-1)] ?? "text/plain";
  return new Response(text, { headers: { "content-type": type } });
}

Deno.test("install from a URL leaves a hook and a CLI that need neither the server nor Deno's cache", async () => {
  using home = new Home();
  const cwd = home.repository();
  home.env.DENO_DIR = home.path("cache");
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, serve);
  const url = `http://127.0.0.1:${server.addr.port}/cli.ts`;
  const installed = await home.run([Deno.execPath(), "run", "-A", url, "install", "claude"], { env: REGISTRY_ACCESS });
  await server.shutdown();
  assert.equal(installed.code, 0, installed.stderr);

  Deno.removeSync(home.env.DENO_DIR, { recursive: true });
  assert.equal((await home.run([home.launcher, ...LOCK], { cwd })).code, 0);
  assertRefused(await home.claudeWrites(cwd));
  assert.match(home.read(".claude/skills/project-lock/SKILL.md"), /^name: project-lock$/m);
});
