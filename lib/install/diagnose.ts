/** What `doctor` finds: what is protected, what is not, and the fix. @module */

import { isWithin } from "../checkout/paths.ts";
import { DAY, formatDuration } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { readLog } from "../holds/log.ts";
import { stateDirectory } from "../holds/state_directory.ts";
import { withStore } from "../holds/store.ts";
import { loadSettings } from "../settings.ts";
import { counted, quoted } from "../text.ts";
import type { ClientSetup } from "./client_setup.ts";
import { GitHook } from "./git_hook.ts";
import { namesOtherState } from "./launch.ts";
import { clientSetups, currentCheckout } from "./plan.ts";
import { ownCommand, runtimeChanges, runtimePaths } from "./runtime.ts";
import { tryHook } from "./trial.ts";

export interface Finding {
  readonly subject: string;
  /** Only a `problem` makes `doctor` fail. */
  readonly status: "ok" | "note" | "problem";
  readonly message: string;
  readonly fix?: string;
}

type Result = Omit<Finding, "subject">;

const ok = (message: string): Result => ({ status: "ok", message });
const note = (message: string, fix?: string): Result => ({ status: "note", message, fix });
const problem = (message: string, fix?: string): Result => ({ status: "problem", message, fix });

export async function diagnose(): Promise<Finding[]> {
  const checkout = currentCheckout();
  const users = clientSetups(false);
  // In a home directory that is a repository, the project's settings are the user's.
  const projects = (checkout ? clientSetups(true) : []).filter(({ file }) =>
    !users.some((setup) => setup.file === file)
  );
  const wired = [...users, ...projects].filter((setup) => setup.isWired);
  const unwired = users.filter((setup) => setup.isPresent && !wired.some(({ name }) => name === setup.name));

  const checks: [string, () => Result[] | Promise<Result[]>][] = [];
  for (const setup of wired) checks.push([setup.title, () => examineSetup(setup)]);
  for (const { title, name } of unwired) {
    checks.push([title, () => [problem("Not protected: the hook is not installed", ownCommand("install", name))]]);
  }
  if (wired.length) checks.push(["Installed copy", examineCopy]);
  else if (!unwired.length) checks.push(["Agents", () => [problem("No hook is installed", ownCommand("install"))]]);
  if (checkout) checks.push(["Git pre-commit", () => examineGit(new GitHook(checkout))]);
  checks.push(["Settings", () => examineSettings(checkout?.root)], ["State", examineState]);

  const findings: Finding[] = [];
  for (const [subject, check] of checks) {
    const results = await Promise.try(check).catch((error) => [problem(`Cannot be checked: ${messageOf(error)}`)]);
    findings.push(...results.map((result) => ({ subject, ...result })));
  }
  return findings;
}

async function examineSetup(setup: ClientSetup): Promise<Result[]> {
  const reinstall = ownCommand("install", setup.name, ...setup.root ? ["--project"] : []);
  const outdated = (await setup.wire()).length > 0;
  const command = setup.gate();
  if (!command) return [problem(`Not protected: ${setup.file} does not send tool calls to the hook`, reinstall)];
  if (namesOtherState(command, setup.client.shell)) {
    const message =
      `The hook keeps its state elsewhere than ${stateDirectory()}, so it and this command see different leases`;
    return [problem(message, `Set PROJECT_LOCK_STATE_DIR as it was at install, or run ${reinstall}`)];
  }
  // A cloned repository may hold any command at all, so only the one that we would write is run.
  if (outdated && setup.root) {
    return [problem(`${setup.file} is not as install writes it, so it was not tried`, reinstall)];
  }

  // In an agent's sandbox the trial would fail, though the client runs the real hook outside it.
  if (storeProblem()) return [note("Installed, but not tried: the state directory cannot be written from here")];

  const failure = await tryHook(setup.client, command);
  const { enforce } = loadSettings();
  if (failure && enforce !== "deny") return [problem(`Not protected: enforce is ${enforce}`, "Set it to deny")];
  if (failure) return [problem(`Not protected: ${failure}`, reinstall)];
  const obstacle = await setup.obstacle();
  return [
    obstacle ? problem(`Not protected: ${obstacle}`) : ok("Protected: a conflicting write was refused"),
    ...outdated ? [note(`${setup.file} is not as this version writes it`, reinstall)] : [],
  ];
}

async function examineCopy(): Promise<Result[]> {
  const { directory, deno } = runtimePaths();
  const differs = (await runtimeChanges()).some(({ path }) => path !== deno && isWithin(path, directory));
  return [differs ? note("The hooks do not run this version", ownCommand("install")) : ok(directory)];
}

async function examineGit(hook: GitHook): Promise<Result[]> {
  if (await hook.isActive()) return [ok("Commits in this repository are checked")];
  return [note("Commits by people and unhooked tools are not checked here", ownCommand("install", "git"))];
}

function examineSettings(root?: string): Result[] {
  const { enforce, claim, guard, leaseTtl, leases, problems } = loadSettings(root);
  const summary = `enforce ${enforce}, claim ${claim}, guard ${guard}, ` +
    (leases ? `leases lapse after ${formatDuration(leaseTtl)}` : "leases off");
  return [
    enforce === "deny" ? ok(summary) : problem(`Nothing is refused here: ${summary}`, "Set enforce to deny"),
    ...problems.map((message) => problem(message)),
  ];
}

function examineState(): Result[] {
  const trouble = storeProblem();
  if (trouble) {
    return [problem(trouble, `Make ${stateDirectory()} writable, and run doctor outside an agent's sandbox`)];
  }
  const faults = withStore((store) => readLog(store, { action: "fault", limit: 1000 }))
    .filter(({ at }) => at > Date.now() - 7 * DAY);
  const latest = faults.at(-1);
  if (!latest) return [ok(stateDirectory())];
  const message = `The hook let ${counted(faults.length, "call")} through unchecked this week, ` +
    `the last ${formatDuration(Date.now() - latest.at)} ago: ${quoted(latest.detail)}`;
  return [note(message, ownCommand("log", "--all", "--action", "fault"))];
}

/** Why the store cannot be used in full, if it cannot. */
function storeProblem(): string | undefined {
  try {
    return withStore((store) => store.readOnlyBecause);
  } catch (error) {
    return messageOf(error);
  }
}
