import assert from "node:assert/strict";
import { PROJECT } from "../support/world.ts";
import { aitLock, session, Team } from "../tasks/team.ts";

const DENO_VERSION = JSON.parse(Deno.readTextFileSync(`${PROJECT}/package.json`)).optionalDependencies.deno;

const states = ({ json }) => json.findings.map(({ state }) => state);

Deno.test("preflight passes what is free or the caller's, and exits 3 for anything held", async () => {
  using team = new Team();
  const [a, b] = [team.clone("a"), team.clone("b")];
  const preflight = (env, ...args) => team.cli(["preflight", "--json", ...args], { cwd: a, env });
  assert.deepEqual(states(await preflight({})), ["free"]);
  await team.cli(["acquire", b, "--reason", "work", "--duration", "5m"], { env: session("s1") });
  await team.expect(0, a, "1", session("s1"));

  const own = await preflight(session("s1"), a, b, "--task", "t1,2");
  assert.deepEqual([own.code, own.json.clear, states(own)], [0, true, ["free", "mine", "mine", "free"]]);
  const other = await preflight(session("s2"), a, b, "--task", "t1,2");
  assert.deepEqual([other.code, other.json.clear, states(other)], [3, false, ["free", "held", "held", "free"]]);
});

Deno.test("preflight never passes what it could not look at", async () => {
  using team = new Team();
  const cwd = team.clone("a");
  Deno.removeSync(team.origin, { recursive: true });
  const result = await team.cli(["preflight", ".", "typo", "--task", "1", "--json"], { cwd });
  assert.deepEqual([result.code, states(result)], [1, ["free", "unknown", "unknown"]]);
  assert.equal((await team.cli(["preflight", "typo", "--wait", "1h"], { cwd })).code, 1);
  assert.equal((await team.cli(["preflight", "--task", ""], { cwd })).code, 2);
});

Deno.test("preflight checks 200 tasks with one fetch, and --wait ends when all are clear", async () => {
  using team = new Team();
  const [a, b] = [team.clone("a"), team.clone("b")];
  await team.expect(0, b, "150");
  await using daemon = team.serve(a);
  const args = ["preflight", ...Array.from({ length: 200 }, (_, id) => `--task=${id}`)];
  const { code, stdout } = await team.cli(args, { cwd: a });
  assert.deepEqual([code, daemon.connections.splice(0)], [3, ["fetch"]]);
  assert.match(stdout, /^HELD {5}task 150: locked by b@example.invalid /m);

  daemon.before = () => daemon.connections.length === 2 && team.task(b, "--unlock 150");
  assert.equal((await team.cli([...args, "--wait", "1m"], { cwd: a })).code, 0);
  assert.equal(daemon.connections.length, 2);
});

Deno.test("on GitHub Actions a holder's words stay text in the log, the annotation and the summary", async () => {
  using team = new Team();
  const reason = "100%0A\n::add-mask::x ##[error]y\n\n</code></table><img src=x>";
  team.plant({ "t1_lock.yaml": `${aitLock(1)}reason: ${JSON.stringify(reason)}\n` });
  const cwd = team.clone("a");
  team.write("a/aitasks/metadata/emails.txt", "other@example.invalid\n");
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_RUN_ID: "1",
    GITHUB_STEP_SUMMARY: team.write("summary.md", "Earlier\n"),
  };

  const { code, stdout } = await team.cli(["preflight", "--task", "1,2"], { cwd, env });
  assert.equal(code, 3);
  assert.deepEqual(stdout.trimEnd().split("\n").map((line) => line.split(" ")[0]), ["HELD", "FREE", "::error"]);
  assert.match(stdout, /^::error title=Held by someone else::task 1: .*100%250A/m);
  assert.ok(!stdout.includes("##["));
  const summary = team.read("summary.md");
  assert.match(summary, /^Earlier\n\n### .*not clear\n\n<table>\n(<tr>.*<\/tr>\n){3}<\/table>\n\n$/);
  assert.ok(summary.includes("&#60;img src=x&#62;") && !summary.includes("<img"));

  const asJson = await team.cli(["preflight", "--task", "1", "--json"], { cwd, env });
  assert.equal(asJson.json.findings[0].status.lock.reason, reason);
  assert.match(asJson.stderr, /^::error /);
});

Deno.test(
  { name: "the action's script passes its inputs on as data", ignore: Deno.build.os === "windows" },
  async () => {
    using team = new Team();
    team.plant({ "t1_lock.yaml": aitLock(1) });
    const cwd = team.clone("a");
    const script = Deno.readTextFileSync(`${PROJECT}/action.yml`).split("run: |\n")[1];
    assert.ok(!script.includes("${{"));
    // Stands in for the download of Deno.
    team.hook("bin/npx", `test "$2" = deno@${DENO_VERSION} || exit 99; shift 2; exec '${Deno.execPath()}' "$@"`);
    team.repository("a/--json $(touch ran) *");
    const { code, stdout } = await team.run(["bash", "-eo", "pipefail", "-c", script], {
      cwd,
      env: {
        PATH: `${team.path("bin")}:${team.env.PATH}`,
        GITHUB_ACTION_PATH: PROJECT,
        PREFLIGHT_TASKS: "1\ndeploy\n",
        PREFLIGHT_PATHS: ".\r\n\n--json $(touch ran) *\n",
        PREFLIGHT_EMAIL: "other@example.invalid",
      },
    });
    assert.equal(code, 0);
    assert.deepEqual(stdout.trimEnd().split("\n").map((line) => line.split(": ")[0]), [
      `FREE     checkout ${cwd}`,
      `FREE     checkout ${cwd}/--json $(touch ran) *`,
      "MINE     task 1",
      "FREE     task deploy",
    ]);
  },
);
