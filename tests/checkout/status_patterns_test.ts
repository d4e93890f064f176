import assert from "node:assert/strict";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { isIgnored, matchesPatterns } from "../../lib/checkout/status/ignored.ts";
import { literalPrefixes, matcherFor } from "../../lib/checkout/status/pathspec.ts";
import { World } from "../support/world.ts";
import { envOf } from "./status_support.ts";

const PATHS = ["]", "a.c", "A.c", "a-b", "a*", "app/[id]/p.ts", "app/i/p.ts", "src/a.c", "src/d/b.h", "src2/é.c"];
const PATHSPECS = [
  ...[
    "src",
    "src/",
    "sr",
    "src/d",
    "*.c",
    "src/*",
    "src*",
    "s?c",
    "s?c/*",
    "*/d/*",
    "**/a.c",
    "src/**/*.h",
    "*",
    "?.c",
  ],
  ...[
    "app/[id]",
    "app/[id]/p.ts",
    "a\\*",
    "a*",
    "[!a].c",
    "[^a].c",
    "[A-Z].c",
    "[z-a].c",
    "[[:upper:]]*",
    "[]]",
    "[",
    "a[.-]?",
  ],
  ...["*é*", "a\\", "*a*a*a*a*a*a*a*a*b"],
];

Deno.test("matcherFor() picks the files that Git picks, and literalPrefixes() holds them all", () => {
  using world = new World();
  const root = world.repository("app", Object.fromEntries(PATHS.map((path) => [path, ""])));
  const listed = (...args) => world.git(root, "ls-files", "-z", "--", ...args).split("\0").filter(Boolean).sort();
  for (const item of PATHSPECS) {
    const expected = listed(item);
    assert.deepEqual(PATHS.filter(matcherFor({ include: [item] })).sort(), expected, item);
    assert.deepEqual(PATHS.filter(matcherFor({ include: [""], exclude: [item] })).sort(), listed(`:!${item}`), item);
    const prefixes = literalPrefixes({ include: [item] });
    assert.ok(expected.every((path) => prefixes.some((part) => !part || `${path}/`.startsWith(`${part}/`))), item);
  }
});

Deno.test("literalPrefixes() stops at the last directory before a wildcard", () => {
  assert.deepEqual(literalPrefixes({ include: ["src/", "lib/a/b*/c", "lib/a/?", "f"] }), ["src", "lib/a", "f"]);
  assert.deepEqual(literalPrefixes({ include: ["src", "*.c"] }), [""]);
});

Deno.test("matcherFor() answer for a pattern built to backtrack", () => {
  assert.equal(matcherFor({ include: [`${"*a".repeat(50)}b`] })("a".repeat(1000)), false);
});

Deno.test("isIgnored() follows the rules of every level", () => {
  using world = new World();
  const root = world.repository("app", { ".gitignore": "\ufeffdist/\r\n.env\r\n", "src/.gitignore": "!dist\n/tmp\n" });
  world.write("app/dist/f", "");
  const expected = {
    "": false,
    ".env": true,
    ".ENV": false,
    "dist": true,
    "dist/not/there": true,
    "src/dist/f": false,
    "src/dist/.env": true,
    "src/tmp/f": true,
    "src/x/tmp": false,
  };
  for (const [path, answer] of Object.entries(expected)) {
    assert.deepEqual(
      isIgnored(checkoutAt(root), path, envOf(world)),
      answer,
      path,
    );
  }
});

Deno.test("matchesPatterns() takes patterns as git clean -e does", () => {
  const paths = ["a.log", "x/b.log", "keep.log", "A.LOG", "notes/n", "x/notes/n"];
  assert.deepEqual(paths.filter(matchesPatterns(["*.log", "!keep.log", "/notes"])), ["a.log", "x/b.log", "notes/n"]);
});
