/** An agent that is alone needs no model: whatever it does, in whatever order, it must hear nothing. @module */

import assert from "node:assert/strict";
import { random } from "../checkout/status_support.ts";
import { effort, pooled, report, SEED } from "./effort.ts";
import { Rig } from "./rig.ts";

const FILES = ["a.txt", "b.txt", "src/c.txt", "new.txt", "src/deep/new.txt"];

/** F and G stand for files, and N for a number. */
const WORK = `
mkdir -p src/deep && echo N >> F | sed -i 1iN F | generate F N | prettier --write . | rm -f F | mv F G | cp F G | cp -p F G
chmod +x F | chmod -R u+x src | touch -d 2001-01-01 F | ln -sf G F | mv src old | mv old src | cp -a src old
mv F ../kept | mv ../kept F | tar cf ../all.tar F src | tar xf ../all.tar | find src -type f -delete
git diff > ../patch | git apply ../patch | git apply -R --index ../patch | git show HEAD:F > G | git mv F G | git rm -f F
git add F | git add -A | git add -N F | git rm --cached F | git commit -m N | git commit -am N | git commit --amend -m N
git reset | git reset HEAD~ | git reset --soft HEAD~ | git revert -n HEAD | git checkout topic -- F | git restore -s topic F
git stash | git stash -u | git stash -k | git stash push F | git stash pop | git stash pop --index | git stash apply
git switch topic | git switch main | git switch -m topic | git merge topic | git merge --squash topic | git merge --abort
git cherry-pick -n topic | git rebase --autostash topic | git rebase --abort | git gc -q`;
const LOSSES = `
git checkout . | git checkout -- F | git restore -SW . | git reset --hard | git reset --hard HEAD~ | git clean -fd
git clean -fdx | rm -rf src | rm -rf old | git stash drop | git stash clear | git switch -f main`;

const [work, losses] = [WORK, LOSSES].map((table) => table.trim().split(/ \| |\n/));

async function spendDay(seed) {
  const { below, pick } = random(seed);
  using world = new Rig({ PROJECT_LOCK_CLAIM: pick(["checkout", "files"]), GIT_EDITOR: "true" });
  // A Git without reftables passes over that choice.
  const [refs, hash] = [pick(["files", "reftable"]), pick(["sha1", "sha256"])];
  Object.assign(world.env, { GIT_DEFAULT_REF_FORMAT: refs, GIT_DEFAULT_HASH: hash });
  world.root = world.repository("solo");
  world.program("generate", "echo $2 >> $1");
  world.program("prettier", "sed -i '$a tidy' *.txt");
  const ada = world.agent("ada");
  await ada.does("sed -i 1i0 a.txt b.txt src/c.txt; git commit -a --amend -m 0");
  await ada.does("git switch -c topic; echo 1 | tee -a a.txt new.txt; git add .; git commit -m 1; git switch main");
  await ada.does("echo 2 >> b.txt; git commit -am 2");

  const fill = (text) => text.replace(/\b[FG]\b/g, () => pick(FILES)).replace(/(?<!-)N\b/g, () => below(1000));
  const story = [`# ${refs} ${hash}`];
  await ada.prompt();
  for (let step = 0; step < 25; step++) {
    if (!below(10)) await ada.stop().then(ada.prompt).then(() => story.push("# a new turn"));
    const command = Array.from({ length: below(4) ? 1 : 2 }, () => fill(pick(below(5) ? work : losses))).join("; ");
    story.push(command);
    const { decision, text } = await ada.bash(command);
    if (decision !== "pass" || text) return [...story, text].join("\n");
  }
}

Deno.test("An agent that works alone is never refused, asked or told anything", async () => {
  const [days, stories] = [effort(1, 40), []];
  await pooled(Array(days).keys().toArray(), async (day) => stories.push(await spendDay(SEED * 1000 + day)));
  report({ calls: days * 25 });
  assert.ok(!stories.some(Boolean), stories.filter(Boolean).join("\n\n"));
});
