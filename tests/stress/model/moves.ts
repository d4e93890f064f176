/** What sessions, subagents and the person can do, and random scenarios made of it. @module */

import * as fc from "fast-check";

export const TRACKED = ["a.txt", "b.txt", "src/c.txt"];
const FILES = [...TRACKED, "new.txt", "src/new.txt"];

/** Every edit adds a line with a number of its own, so what is on disk shows whose work is where. */
const append = (file, n) => `echo by ${n}:${file} >> ${file}`;
const rewrite = (file, n) => `sed -i 's/^by /was /' ${file}; ${append(file, n)}`;

export const PROGRAMS = {
  generate: "mkdir -p src; echo by $2:$1 >> $1",
  prettier: 'for f in $(find src -type f); do echo "by ${2#--n=}:$f" >> $f; done',
};

/**
 * `kind` is the row of the guard's table. `names` are the files that it visibly changes.
 * Git rejects a command whose `aim` is not in the index.
 */
export const COMMANDS = {
  edit: ({ file, n }) => ({ kind: "write", names: [file], tool: "Edit", text: append(file, n) }),
  write: ({ file, n }) => ({ kind: "write", names: [file], tool: "Write", text: rewrite(file, n) }),
  append: ({ file, n }) => ({ kind: "write", names: [file], text: append(file, n) }),
  sed: ({ file, n }) => ({ kind: "write", names: [file], text: rewrite(file, n) }),
  generate: ({ file, n }) => ({ kind: "unknown", text: `generate ${file} ${n}` }),
  format: ({ n }) => ({ kind: "sweep", text: `prettier --write --n=${n} src` }),
  remove: ({ file }) => ({ kind: "write", names: [file], text: `rm -f ${file}` }),
  move: ({ file, other }) => ({ kind: "write", names: [file, other], text: `mv ${file} ${other}` }),
  gitMove: ({ file, other }) => ({ kind: "write", names: [file, other], text: `git mv ${file} ${other}` }),
  moveTree: () => ({ kind: "write", names: FILES.filter((path) => path.startsWith("src/")), text: "mv src old" }),
  add: ({ file }) => ({ kind: "plain", text: `git add ${file}` }),
  unstage: () => ({ kind: "plain", text: "git reset -q" }),
  untrack: ({ file }) => ({ kind: "untrack", text: `git rm -q --cached ${file}` }),
  commitFile: ({ file }) => ({ kind: "plain", text: `git commit -qm Work ${file}` }),
  addAll: () => ({ kind: "gather", text: "git add -A" }),
  commit: () => ({ kind: "gather", text: "git commit -qm Work" }),
  commitAll: () => ({ kind: "gather", text: "git commit -qam Work" }),
  stash: () => ({ kind: "gather", text: "git stash -q" }),
  stashAll: () => ({ kind: "gather", text: "git stash -qu" }),
  stashFile: ({ file }) => ({ kind: "gather", aim: file, text: `git stash -q -- ${file}` }),
  pop: () => ({ kind: "pop", text: "git stash pop -q" }),
  drop: () => ({ kind: "drop", text: "git stash drop -q" }),
  revert: ({ file }) => ({ kind: "discard", text: `git checkout -- ${file}` }),
  revertFully: ({ file }) => ({ kind: "discard", text: `git checkout HEAD -- ${file}` }),
  restoreAll: () => ({ kind: "discard", text: "git restore ." }),
  restoreFully: () => ({ kind: "discard", text: "git restore -SW ." }),
  gitRemove: ({ file }) => ({ kind: "discard", aim: file, text: `git rm -qf ${file}` }),
  reset: () => ({ kind: "discard", text: "git reset -q --hard" }),
  clean: () => ({ kind: "discard", text: "git clean -qfd" }),
  removeTree: () => ({ kind: "discard", text: "rm -rf src" }),
  removeOld: () => ({ kind: "discard", text: "rm -rf old" }),
};

const EDITS = ["edit", "write", "append", "sed", "generate"];
const SEATS = ["ada", "bo"];
const CASTS = [
  ["ada"],
  ["ada", "person"],
  ["ada", "ada", "person"],
  ["ada", "ada/left", "ada/right"],
  ["ada", "bo"],
  ["ada", "ada/left", "bo", "bo", "person"],
];

const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const oneOf = (values) => fc.constantFrom(...values);
const record = (fields) => fc.record(fields, { noNullPrototype: true });

const SHUFFLES = [
  "move",
  "gitMove",
  "moveTree",
  "add",
  "addAll",
  "unstage",
  "untrack",
  "stash",
  "stashAll",
  "stashFile",
  "pop",
  "commit",
];
const LOSSES = [
  "write",
  "remove",
  "drop",
  "revert",
  "revertFully",
  "restoreAll",
  "restoreFully",
  "gitRemove",
  "reset",
  "clean",
  "removeTree",
  "removeOld",
];

/** Few files make for many collisions. */
function moveOf(cast, files) {
  const [edit, shuffle, loss, any] = [EDITS, SHUFFLES, LOSSES, Object.keys(COMMANDS)]
    .map((names) => record({ name: oneOf(names), file: oneOf(files), other: oneOf(files) }));
  const seat = oneOf(SEATS.filter((name) => cast.includes(name)));
  const call = record({
    move: fc.constant("call"),
    who: oneOf(cast),
    commands: weighted(
      [6, fc.tuple(edit)],
      [3, fc.tuple(shuffle)],
      [2, fc.tuple(loss)],
      [2, fc.tuple(any)],
      [1, fc.tuple(any, any)],
      [2, fc.tuple(shuffle, loss)],
      [1, fc.tuple(shuffle, shuffle, loss)],
    ),
    // The post-tool event can be lost, and the person can turn a call down after the hook has passed it.
    fate: weighted([12, fc.constant("run")], [1, fc.constant("unreported")], [1, fc.constant("declined")]),
  });
  return weighted(
    [40, call],
    [cast.includes("bo") ? 12 : 3, record({ move: fc.constant("stop"), who: seat })],
    [4, record({ move: oneOf(["interrupt", "clear", "end", "resume", "crash", "adopt"]), who: seat })],
    [2, record({ move: oneOf(["acquire", "release", "release", "check"]), who: oneOf(cast) })],
    [2, record({ move: fc.constant("jump"), minutes: oneOf([4, 4, 11, 600, -60]) })],
  );
}

/** Someone leaves work in one file, and another shuffles it about and then destroys something, in one call or several. */
function ambush([owner, [file, other], moved]) {
  const call = (who, commands) => ({ move: "call", who, commands, fate: "run" });
  const named = (names, path = file) => oneOf(names).map((name) => ({ name, file: path, other }));
  const leaving = fc.tuple(named(["append"]), named(["append", "add", "stashAll"]));
  const taking = fc.tuple(
    fc.array(named(SHUFFLES), { minLength: 1, maxLength: 2 }),
    named(LOSSES, moved ? other : file),
  );
  return fc.tuple(leaving, taking, oneOf([false, false, true])).map(([left, taken, apart]) => [
    call(owner, left),
    ...owner === "bo" ? [{ move: "stop", who: owner }] : [],
    ...apart ? taken.flat().map((command) => call("ada", [command])) : [call("ada", taken.flat())],
  ]);
}

const SCENARIOS = {
  days: fc.tuple(oneOf(CASTS), fc.subarray(FILES, { minLength: 2, maxLength: 3 }))
    .chain(([cast, files]) => fc.array(moveOf(cast, files), { minLength: 20, maxLength: 20 })),
  ambushes: fc.tuple(
    oneOf(["person", "person", "bo", "ada"]),
    fc.shuffledSubarray(FILES, { minLength: 2 }),
    fc.boolean(),
  )
    .chain(ambush),
};

export function scenarios(kind, seed, numRuns) {
  const scenario = record({ claim: oneOf(["checkout", "files"]), moves: SCENARIOS[kind] });
  return fc.sample(fc.noBias(scenario), { seed, numRuns });
}
