import assert from "node:assert/strict";
import { installed, NAMES, remedyIn } from "./home.ts";

for (const [position, name] of NAMES.entries()) {
  const other = NAMES.at(position - 2);

  Deno.test(`${name} cannot discard an edit by ${other}, and the printed remedy discards only its own`, async () => {
    using home = await installed(name, other);
    home.configure({ claim: "files" });
    await using rival = await home.agent(other);
    await rival.shell("echo theirs > a.txt");
    await using agent = await home.agent(name);
    await agent.edit(home.b, "b", "mine");

    const refusal = await agent.shell("git checkout .");
    assert.match(refusal, new RegExp(`"a.txt": ${other} session`));
    await agent.shell(remedyIn(refusal, "your own changes only"));
    assert.deepEqual([home.read(home.a), home.read(home.b)], ["theirs\n", "b\n"]);
  });

  Deno.test(`${name} hears of the person's changes, and cannot discard them until it adopts them`, async () => {
    using home = await installed(name);
    home.write(home.a, "by hand\n");
    await using agent = await home.agent(name);
    await agent.edit(home.b, "b", "mine");
    assert.match(agent.context, /the person has uncommitted changes in 1 file/);

    const refusal = await agent.shell("git checkout .");
    assert.equal(home.read(home.a), "by hand\n");
    await agent.shell(remedyIn(refusal, "Only once the person has agreed"));
    await agent.shell("git checkout .");
    assert.equal(home.read(home.a), "a\n");
    await home.ok(["rescue", "restore", "a.txt"], { cwd: home.root });
    assert.equal(home.read(home.a), "by hand\n");
  });

  // A call whose end the hook never hears of keeps the lease for ten minutes.
  Deno.test(`${name} reports the end of each call, so its lease lapses, and it is told who took over`, async () => {
    using home = await installed(name, "claude");
    home.configure({ leaseTtl: "2s" });
    await using agent = await home.agent(name);
    await agent.edit(home.a, "a", "first");
    await agent.shell("echo first > b.txt; false");
    await home.ok(["wait", "--timeout", "15s"], { cwd: home.root });

    await using next = await home.agent("claude");
    await next.create(`${home.root}/new.txt`, "second");
    assert.match(next.context, /you took over a stale lease/);
    assert.match(await next.shell("git checkout ."), /uncommitted work that is not yours/);
    await agent.shell("git status");
    assert.match(agent.context, /project-lock: .*lease/);
    assert.equal(home.read(home.a), "first\n");
  });

  Deno.test(`${name} is told at its start who is there, and the printed worktree lets it work`, async () => {
    using home = await installed(name);
    await home.ok(["acquire", "--reason", "benchmarking", "--duration", "1h"], { cwd: home.root });
    await using agent = await home.agent(name);
    await agent.read(home.a);
    assert.match(agent.context, /is in use by someone else[^]*benchmarking/);

    const made = await agent.shell(remedyIn(await agent.edit(home.a, "a", "lost"), "in a worktree of your own"));
    const [worktree] = /\/\S+\/\.worktrees\/[\w-]+/.exec(made) ?? assert.fail(made);
    await agent.edit(`${worktree}/a.txt`, "a", "beside");
    assert.deepEqual([home.read(home.a), home.read(`${worktree}/a.txt`)], ["a\n", "beside\n"]);
  });
}
