import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { plugin } from "../../lib/install/wiring.ts";
import { shellWord } from "../../lib/text.ts";
import { World } from "../support/world.ts";

/** The plugin's handlers, with `command` in place of the hook. */
async function load(world, command) {
  const wiring = plugin("sh", "", ["tool.execute.before", "tool.execute.after", "chat.message", "session.created"]);
  const path = world.write("plugin.mjs", await wiring.add("", () => command));
  const toasts = [];
  const client = { tui: { showToast: ({ body }) => Promise.resolve(toasts.push(body.message)) } };
  const { ProjectLock } = await import(pathToFileURL(path).href);
  return { toasts, handlers: await ProjectLock({ client, directory: world.home }) };
}

const CALL = { tool: "write", sessionID: "child", callID: "1" };
const write = (handlers) => handlers["tool.execute.before"](CALL, { args: { filePath: "a" } });

Deno.test("The plugin sends the call with its parent session, and throws a refusal", async () => {
  using world = new World();
  const { handlers } = await load(world, `cat > ${shellWord(world.path("sent"))}; echo '{"deny":"held"}'`);
  await handlers.event({ event: { type: "session.created", properties: { info: { id: "child", parentID: "top" } } } });
  await assert.rejects(write(handlers), { message: "held" });
  const expected = { ...CALL, parentID: "top", cwd: world.home, pid: Deno.pid, args: { filePath: "a" } };
  assert.deepEqual(JSON.parse(world.read("sent")), expected);
});

Deno.test("The plugin adds a note to the next tool output, once", async () => {
  using world = new World();
  const { handlers } = await load(world, `grep -q filePath && echo '{"note":"taken over"}' || true`);
  await write(handlers);
  for (const expected of ["Wrote\n\ntaken over", "Wrote"]) {
    const result = { output: "Wrote" };
    await handlers["tool.execute.after"](CALL, result);
    assert.equal(result.output, expected);
  }
});

for (const command of ["exit 9", "echo nonsense", `echo '{"fault":"project-lock: trouble"}'`]) {
  Deno.test(`The plugin fails open and tells the person after <${command}>`, async () => {
    using world = new World();
    const { handlers, toasts } = await load(world, command);
    await write(handlers);
    assert.match(toasts.join(), /^project-lock: /);
  });
}
