import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { hookTable } from "../../lib/install/wiring.ts";

const table = hookTable("sh", "Pre", { Start: { timeout: 1 }, Pre: { matcher: "Bash", timeout: 1 } });
const OURS = "deno run /data/project-lock/hook.mjs";
const add = (text, command = OURS) => table.add(text, () => command);
const ourGroup = (command = OURS) => ({ matcher: "Bash", hooks: [{ type: "command", command, timeout: 1 }] });
const THEIRS = '{ "hooks": [{ "type": "command", "command": "lint" }] }';

function valueOf(text) {
  const errors = [];
  const value = parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return value;
}

const files = {
  "no file": "",
  "other settings": '{\n  "model": "opus"\n}\n',
  "one line": '{"model":"opus","env":{"A":"1"}}',
  "tabs and CRLF": '{\r\n\t"model": "opus"\r\n}\r\n',
  "a byte order mark": '\ufeff{\n  "model": "opus"\n}',
  "comments everywhere": '// top\n{\n  /* a */ "model": "opus" // why, and how\n  // last\n}\n// end',
  "only a comment": "{\n  // nothing yet\n}\n",
  "trailing commas": `{\n  "hooks": {\n    "Pre": [\n      ${THEIRS},\n    ],\n  },\n}\n`,
  "other hooks": `{\n    "hooks": {\n        "Pre": [${THEIRS}],\n        "Stop": [${THEIRS}]\n    }\n}\n`,
  "a comment in an empty list": '{\n  "hooks": {\n    "Pre": [\n      // off for now\n    ]\n  }\n}\n',
  "a repeated key": `{\n  "hooks": { "Stop": [] },\n  "hooks": { "Pre": [${THEIRS}] }\n}\n`,
  "numbers that JSON.parse would change": '{\n  "id": 12345678901234567890, "ratio": 1.0, "name": "\\u00e9"\n}\n',
};

for (const [name, original] of Object.entries(files)) {
  Deno.test(`Settings with ${name} gain the hook once and come back byte for byte`, () => {
    const installed = add(original);
    assert.deepEqual(valueOf(installed).hooks.Pre.at(-1), ourGroup());
    assert.equal(table.gate(installed), OURS);
    if (original.includes("\r\n")) assert.doesNotMatch(installed, /(?<!\r)\n/);
    assert.equal(add(installed), installed);
    assert.equal(table.remove(installed), original);
  });
}

const invalid = [
  ['{\n"a": 1\n"b": 2}', /line 3: comma expected/],
  ["[]", /does not hold a JSON object/],
  ['{"hooks": []}', /"hooks" is not an object/],
  ['{"hooks": {"Pre": {}}}', /"hooks.Pre" is not a list/],
  ["[".repeat(200_000), /nested too deeply/],
];

for (const [text, message] of invalid) {
  Deno.test(`Settings are rejected with ${message}`, () => assert.throws(() => add(text), message));
}

Deno.test("A changed command keeps its place before hooks that were added later", () => {
  const settings = JSON.parse(add(""));
  settings.hooks.Pre.push(JSON.parse(THEIRS));
  const upgraded = JSON.parse(add(JSON.stringify(settings, null, 2), `${OURS} --new`));
  assert.deepEqual(upgraded.hooks.Pre, [ourGroup(`${OURS} --new`), JSON.parse(THEIRS)]);
});

Deno.test("Hand-written, repeated and retired entries of ours give way, and their neighbours stay", () => {
  const byHand = { type: "command", command: "project-lock hook" };
  const lint = { type: "command", command: "lint" };
  const hooks = { Pre: [{ hooks: [byHand, lint] }, { hooks: [byHand] }], Retired: [{ hooks: [byHand] }] };
  const result = JSON.parse(add(JSON.stringify({ hooks }))).hooks;
  assert.deepEqual(result.Pre, [{ hooks: [lint] }, ourGroup()]);
  assert.deepEqual(Object.keys(result), ["Pre", "Start"]);
});

Deno.test("Removing an entry after a line comment does not comment out the bracket", () => {
  const text = `{"hooks": {"Pre": [${THEIRS}, // ours\n ${JSON.stringify(ourGroup())}]}}`;
  assert.deepEqual(valueOf(table.remove(text)), { hooks: { Pre: [JSON.parse(THEIRS)] } });
});

Deno.test("Any spacing and comments between tokens survive install and uninstall", async () => {
  const tokens = `{"a":[1],"hooks":{"Pre":[{"hooks":[]}],"Stop":[]},"z":"//"}`.match(/"[^"]*"|./g);
  const gap = fc.constantFrom("", "", " ", "\n", "\n\t", " /* ,] */ ", " // ,}\n");
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  await fc.assert(
    fc.property(gaps, (between) => {
      const original = tokens.map((token, at) => token + between[at]).join("");
      const installed = add(original);
      assert.deepEqual(valueOf(installed).hooks.Pre, [{ hooks: [] }, ourGroup()]);
      assert.equal(table.remove(installed), original);
    }),
    { seed: 1, numRuns: 500 },
  );
});
