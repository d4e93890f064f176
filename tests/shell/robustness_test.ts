import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MOST_CHARACTERS } from "../../lib/shell/budget.ts";
import { CHECKOUT_COMMANDS } from "../../lib/shell/git/checkouts.ts";
import { FILE_COMMANDS } from "../../lib/shell/git/files.ts";
import { HISTORY_COMMANDS } from "../../lib/shell/git/history.ts";
import { SHARED_COMMANDS } from "../../lib/shell/git/shared.ts";
import { isPlainRead } from "../../lib/shell/plain_read.ts";
import { PACKAGE_MANAGERS } from "../../lib/shell/table/packages.ts";
import { GIT_READERS, READERS } from "../../lib/shell/table/readers.ts";
import { SYSTEM } from "../../lib/shell/table/system.ts";
import { TOOLS } from "../../lib/shell/table/tools.ts";
import { CASE_FILES, casesIn } from "./cases.ts";
import { sharedHome } from "./home.ts";
import { effectsOf } from "./table.ts";

const RUNS = { seed: Number(Deno.env.get("SEED") ?? 1), numRuns: Number(Deno.env.get("RUNS") ?? 1000) };
const COMMANDS = CASE_FILES.flatMap(casesIn).map(({ command }) => command);
const split = (text) => text.split(" ");

const PROGRAMS = [
  ...[SYSTEM, PACKAGE_MANAGERS, TOOLS].join("").match(/^[^\s:]+/gm),
  ...split("cp mv ln install rsync scp find xargs parallel flock fd sed awk ed sqlite3 tar gzip curl wget patch dd"),
  ...split("echo printf cat ls mktemp basename seq realpath head tail sort uniq tee cut tr grep rg apply_patch"),
  ...split("cd pushd popd read mapfile eval source set shift trap alias declare unset test let exec command bash"),
  ...split("python3 node deno bun perl ruby php project-lock constructor"),
];
const GIT = ["stash", "rev-parse", "ls-files"]
  .concat(Object.keys({ ...FILE_COMMANDS, ...SHARED_COMMANDS, ...HISTORY_COMMANDS, ...CHECKOUT_COMMANDS }))
  .map((name) => `git ${name}`);
const WORDS = split(
  "- -- -c -e -f -i -n -o -p -r -s -t -x -C -I -d --x= '' . .. / a src upstream ../theirs * ** {} + \\; \\( \\) ! 0 -1 " +
    '$X "$@" $(ls) {a,b} :/ :! a:b a=b add run remove pop HEAD -exec -name -delete -printf -size ::: __proto__ %s',
);
const SYNTAX = split(
  "( ) { } [ ] [[ ]] $( ${ $(( ` ' \" \\ ; ;; & && | || < > << <<< <( \n # = if then fi for do done \0",
);
const CODE = split(
  "open( ) ( [ ] { } , . = + / % 'a' 'w' \"$x\" `a` f'{a}' for in os fs Path join unlink rename system subprocess " +
    "require import from chdir argv environ cwd glob format parent \n ; ' \" # $ENV -> [] () extractall",
);

const from = (list) => fc.constantFrom(...list);
const several = (item, glue = " ") => fc.array(item, { maxLength: 12 }).map((items) => items.join(glue));
const call = fc.tuple(fc.oneof(from(PROGRAMS), from(GIT)), several(from(WORDS))).map((parts) => parts.join(" "));
const damaged = fc.tuple(from(COMMANDS), fc.nat(200), fc.nat(9), from([...SYNTAX, ...WORDS]))
  .map(([command, at, gone, piece]) =>
    command.slice(0, at % command.length) + piece + command.slice(at % command.length + gone)
  );

const INPUTS = {
  "any text": fc.string({ unit: "binary" }),
  "shell syntax in any order": several(from([...SYNTAX, ...WORDS]), ""),
  "damaged real commands": damaged,
  "programs with any arguments": call,
  "programs whose output is used": fc.tuple(call, call).map(([one, other]) => `rm $(${one} | ${other})`),
  "any inline code": fc.tuple(from(split("python3 node perl ruby php")), several(from(CODE)))
    .map(([program, code]) => `${program} <<'EOF'\n${code}\nEOF`),
};

for (const [name, input] of Object.entries(INPUTS)) {
  Deno.test(`the analysis of ${name} ends without a fault, and gives canonical paths`, async () => {
    const dialect = fc.oneof({ weight: 9, arbitrary: from(["bash"]) }, { weight: 1, arbitrary: from(["powershell"]) });
    await fc.assert(
      fc.property(input, dialect, (command, dialect) => {
        const onFault = (error) => assert.fail(error);
        for (const { path } of sharedHome().effects(command, "mine", { dialect, onFault })) {
          assert.ok(path.startsWith("/") && !path.includes("\0") && !/\/\.\.?(\/|$)|\/\//.test(path), path);
        }
      }),
      RUNS,
    );
  });
}

Deno.test("a command that passes for a plain read has no effect in the analysis either", async () => {
  const programs = fc.oneof(
    from(split(READERS)),
    from(split(GIT_READERS).map((name) => `git ${name}`)),
    from(["cd", "git", "sed -n 1,9p", "sed -n '1p ;w a'", "sed -n 1p a"]),
  );
  const pieces = [...SYNTAX, ...WORDS, ...split(`2>&1 >/dev/null 2> --output=a --out'put' "a b" ~ x=1 w\r \t`)];
  const step = fc.tuple(programs, fc.array(fc.tuple(from(["", " ", " "]), from(pieces)), { maxLength: 3 }));
  const steps = fc.array(fc.tuple(step, from(["|", " && ", ";", "\n", "||", "&"])), { minLength: 1, maxLength: 3 });
  const chain = steps.map((parts) => parts.flat(4).slice(0, -1).join(""));
  const generated = await fc.sample(fc.oneof(chain, damaged), { ...RUNS, numRuns: RUNS.numRuns * 20 });
  const plain = [...COMMANDS, ...generated].filter(isPlainRead);
  assert.ok(plain.length > RUNS.numRuns, `only ${plain.length} were plain`);
  for (const command of plain) assert.deepEqual(sharedHome().effects(command), [], command);
});

const MEGABYTE = 2 ** 20;
const PAST_LIMITS = {
  "a command that is too long": `: ${"a".repeat(MOST_CHARACTERS)}`,
  "deep substitutions": `${"echo $(".repeat(1000)}${")".repeat(1000)}`,
  "deep subshells": `${"( ".repeat(1000)}ls${" )".repeat(1000)}`,
  "a long chain of wrappers": `${"env ".repeat(1000)}ls`,
  "a function that calls itself": "f() { f; f; }; f",
  "an alias that calls itself": "git -c alias.a=a a",
  "an eval that calls itself": "x='eval $x'; eval $x",
  "braces that multiply": `rm ${"{a,b}".repeat(40)}`,
  "a variable that doubles": `x=a; ${"x=$x$x; ".repeat(60)}`,
  "loops that multiply": `${"for i in {1..99}; do ".repeat(6)}ls${"; done".repeat(6)}`,
  "brackets without end in inline code": `python3 -c '${"(".repeat(100_000)}'`,
  "definitions without end in inline code": `python3 -c '${"def f(".repeat(5000)}'`,
  "a find expression without end": `find . ${"-name a ".repeat(50_000)}-delete`,
  "patterns nested without end": `case a in ${"@(".repeat(20_000)}a${")".repeat(20_000)}) ;; esac`,
};

for (const [name, command] of Object.entries(PAST_LIMITS)) {
  Deno.test(`${name} gets the cautious answer`, () => {
    assert.match(effectsOf(`cat ../theirs/a; ${command}`), /maybe \.; maybe ~\/theirs\/a/);
  });
}

const LARGE = {
  "a pattern that would backtrack": [`[[ ${"a".repeat(60)} == ${"*a".repeat(30)}b ]] && rm a`, ""],
  "a regular expression that would backtrack": [`rm $(echo ${"a".repeat(60)} | sed -E 's/(a+)+b//')`, "maybe ."],
  "a 1 MB here-document": [`cat > a <<'EOF'\n${"rm -rf ../theirs\n".repeat(MEGABYTE / 16)}EOF`, "write a"],
  "a 1 MB string in inline code": [`python3 <<'EOF'\nopen('a', 'w').write('${"a".repeat(MEGABYTE)}')\nEOF`, "write a"],
  "a 1 MB commit message": [`git commit -m '${"a ".repeat(MEGABYTE / 2)}'`, "commit ALL staged"],
};

for (const [name, [command, expected]] of Object.entries(LARGE)) {
  Deno.test(`${name} is followed to the end`, () => assert.equal(effectsOf(command), expected));
}
