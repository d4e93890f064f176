// deno-lint-ignore-file no-control-regex
import assert from "node:assert/strict";
import { dashboard } from "../../lib/commands/display/dashboard.ts";
import { widthOf } from "../../lib/commands/display/terminal.ts";
import { as, CLI, eventually, expectCode, inMinutes, Project, TERMS } from "../locks/support.ts";
import { hasTmux, Terminal } from "./terminal.ts";

const ignore = !hasTmux;

Deno.test("the dashboard fits any screen, whatever the holds say", () => {
  const texts = ["short", "長い理由".repeat(30), "👩‍💻 e\u0301".repeat(40), "x\n\x1b[2J".repeat(50)];
  const holds = texts.map((text) => ({
    ...{ locked: true, kind: "lock", root: `/${text}`, client: text, owner_process: "running" },
    lock: { owner: text, reason: text, branch: text, session: text, expected_until: inMinutes(5) },
    waiters: [{ owner: text, reason: text, since: inMinutes(-1) }],
  }));
  const refusals = texts.map((text) => ({ at: Date.now(), root: `/${text}`, session: text, detail: text }));
  assert.deepEqual(["abc", "長い", "👩‍💻", "e\u0301"].map(widthOf), [3, 4, 2, 1]);
  for (const [columns, rows] of [[1, 1], [20, 5], [59, 10], [80, 24], [200, 50]]) {
    const { lines } = dashboard({ holds, refusals }, { columns, rows }, 99);
    assert.equal(lines.length, rows);
    for (const line of lines.map((line) => line.replace(/\x1b\[\d+m/g, ""))) {
      assert.ok(widthOf(line) <= columns, `${columns}: ${line}`);
      assert.doesNotMatch(line, /[\n\x1b]/);
    }
  }
});

Deno.test(
  "watch follows changes and resizes, redraws only what changed, and restores the screen",
  { ignore },
  async () => {
    using world = new Terminal();
    for (let at = 10; at < 39; at++) {
      const record = world.plant({ expected_until: inMinutes(600) }, world.path(`p${at}`));
      world.write(`state/locks/${at}.json`, JSON.stringify(record));
    }
    world.lease("ada");
    await using _shell = await world.open();
    await world.tmux("pipe-pane", `cat >${world.write("raw", "")}`);
    await world.type(
      "stty -g >../before; project-lock watch --interval 0.3; echo ended $? $(stty -g | cmp - ../before)",
      "Enter",
    );
    await world.showing(/29 locks, 1 lease\n[^]*~\/app +ada +claude +active +3m +\(lease\)\n[^]*lines 1-20 of 30/);
    await world.pl(["acquire", ...TERMS, "--owner", "bo"]);
    await world.showing(/RECENT REFUSALS\n.*acquire by bo/);
    await world.tmux("resize-window", "-x", "80", "-y", "24");
    assert.equal(world.read("raw").split("~/p10").length - 1, 1);
    await world.type("Space", "Space");
    await world.showing(/~\/p38[^]*of 30/);
    await world.tmux("resize-window", "-x", "200", "-y", "50");
    await world.showing(/BRANCH.*SESSION[^]*~\/app[^]*~\/p38[^]*\nq quits\n$/);
    await world.type("q");
    assert.doesNotMatch(await world.showing(/project-lock watch[^]*ended 0\n/), /CHECKOUT/);
    assert.doesNotMatch(world.read("raw"), /\x1b\[2J|\x1b\[\d+m/);
    assert.equal(await world.tmux("display-message", "-p", "#{cursor_flag}#{wrap_flag}"), "11\n");
  },
);

Deno.test("on a terminal, list is a table in colour and a wait shows a clock", { ignore }, async () => {
  using world = new Terminal();
  await world.lock(["--owner", "ada", "--owner-pid", `${Deno.pid}`], as("ada"));
  await using _shell = await world.open();
  await world.type("NO_COLOR= project-lock list; project-lock wait", "Enter");
  await world.showing(
    /CHECKOUT.*\n.*~\/app +ada +- +\x1b\[32mrunning.* 10m +migrating\nWaiting \(\d+s\) for "ada"/,
    "-e",
  );
  await world.pl(["release"], as("ada"));
  assert.doesNotMatch(await world.showing(/^FREE /m), /Waiting/);
});

Deno.test("Ctrl-C reaches the command of run once", { ignore }, async () => {
  using world = new Terminal();
  const count = `let seen = 0;
    Deno.addSignalListener("SIGINT", () => ++seen);
    console.log("listening");
    const timer = setInterval(() => seen && setTimeout(() => Deno.exit(40 + seen), 200) && clearInterval(timer), 10);`;
  await using _shell = await world.open(["bash", "--norc"]);
  await world.type(
    `project-lock run -- '${Deno.execPath()}' ${world.write("count.js", count)}; echo ended $?`,
    "Enter",
  );
  await world.showing(/listening/);
  await world.type("C-c");
  assert.match(await world.showing(/ended \d/), /ended 41/);
  assert.equal(world.hasMarker, false);
});

Deno.test("piped, watch prints the list at each change and ends with its reader", async () => {
  using world = new Project();
  const seen = world.write("seen", "");
  const reader = 'read -r first; echo "$first" >seen; read -r second; exec <&-; echo "$second" >>seen';
  const { done } = world.start(["sh", "-c", `"$@" watch --json --interval 0.05 | { ${reader}; }`, "sh", ...CLI]);
  await eventually(() => world.read(seen) === "[]\n");
  const record = await world.lock([], as("ada"));
  await eventually(() => world.read(seen).includes(record.lock_id));
  await world.pl(["release"], as("ada"));
  expectCode(await done, 0, /^$/);
});
