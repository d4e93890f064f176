import assert from "node:assert/strict";
import { allCommands, commandHelp } from "../../lib/commands/help.ts";
import { parseInvocation } from "../../lib/commands/parse.ts";
import { VERSION } from "../../lib/version.ts";
import { expectCode } from "../locks/support.ts";
import { PROJECT, World } from "../support/world.ts";

Deno.test("--help lists every command, and --version names the release", async () => {
  using world = new World();
  const { stdout } = expectCode(await world.cli(["--help"]), 0);
  for (const [name, { summary }] of await allCommands()) assert.ok(stdout.includes(name) && stdout.includes(summary));
  assert.equal(expectCode(await world.cli([]), 2).stderr, stdout);
  assert.match(expectCode(await world.cli(["help", "acquire"]), 0).stdout, /--wait \[DURATION\][^]*Examples:/);
  assert.equal((await world.cli(["--version"])).stdout, `project-lock ${VERSION}\n`);
});

Deno.test("every command has examples that parse, and a place in the manual", async () => {
  const manual = Deno.readTextFileSync(`${PROJECT}/docs/commands.md`);
  for (const [name, command] of await allCommands()) {
    assert.match(commandHelp(name, command).join("\n"), new RegExp(`Examples:\n.*project-lock ${name}`));
    for (const example of command.examples) {
      const [first, ...words] = example.match(/"[^"]*"|'[^']*'|\S+/g);
      const end = words.findIndex((word) => /^[<>|&]/.test(word));
      assert.equal(first, name);
      parseInvocation(command, end < 0 ? words : words.slice(0, end));
    }
    assert.ok(manual.includes(`\`${name}\``), `docs/commands.md lacks ${name}`);
  }
});

Deno.test("a typo gets a suggestion", async () => {
  using world = new World();
  expectCode(await world.cli(["aquire"]), 2, /Did you mean acquire\?/);
  expectCode(await world.cli(["unlock"]), 2, /Did you mean release\?/);
  expectCode(await world.cli(["wait", "--timout", "1s"]), 2, /Did you mean --timeout\?/);
  expectCode(await world.cli(["frobnicate"]), 2, /See --help/);
});

const SAMPLE = {
  operands: "[ID]",
  options: { reason: { value: "TEXT" }, wait: { value: "DURATION", optional: true }, json: {} },
};

for (
  const [args, expected] of [
    [["--reason", "-x", "app"], { reason: "-x", operands: ["app"] }],
    [["--reason=a=b", "--reason=--json"], { reason: "--json", json: false }],
    [["--wait", "1h30m", "app"], { wait: "1h30m", operands: ["app"] }],
    [["--wait", "app", "--json"], { wait: "", operands: ["app"], json: true }],
    [["--wait", "5min"], { wait: "5min", operands: [] }],
    [["--wait", "2fa"], { wait: "", operands: ["2fa"] }],
    [["--wait", "42"], { wait: "", operands: ["42"] }],
    [["42", "--wait", "30"], { wait: "30", operands: ["42"] }],
    [["--", "--json"], { operands: ["--json"], json: false }],
    [["--reason"], /needs a value/],
    [["--reason", "--wait=5m"], /needs a value/],
    [["--json=no"], /takes no value/],
    [["-json"], /Did you mean --json/],
    [["--constructor"], /Unknown option/],
    [["app", "web"], /Unexpected argument "web"/],
  ]
) {
  Deno.test(`the arguments ${args.join(" ")} are ${expected instanceof RegExp ? "refused" : "read"}`, () => {
    if (expected instanceof RegExp) return assert.throws(() => parseInvocation(SAMPLE, args), expected);
    const { operands, json, value } = parseInvocation(SAMPLE, args);
    assert.partialDeepStrictEqual({ operands, json, reason: value("reason"), wait: value("wait") }, expected);
  });
}
