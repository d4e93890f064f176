/** What ties a lock to one session among all that share an email: a session id, a process, or both. @module */

import { processEnvironment as env, WINDOWS } from "../checkout/paths.ts";
import { ifPresent } from "../files.ts";
import { currentCaller } from "../holds/caller.ts";
import { type Liveness, livenessOf, type Processes, psProcesses, runSync, systemProcesses } from "../holds/liveness.ts";
import { livenessOfSession } from "../holds/reaper.ts";
import { currentSession, readSession, type Session } from "../holds/sessions.ts";
import { withStore } from "../holds/store.ts";
import { quoted } from "../text.ts";
import { wholeNumber } from "./record.ts";
import type { TaskRecord } from "./types.ts";

export type AnchorProcess = Pick<TaskRecord, "pid" | "pidStart" | "pidStartKind" | "pidNamespace">;

export interface Anchor {
  readonly session?: string;
  /** A lock records the first. Any of them proves a lock to be the caller's. */
  readonly processes: readonly AnchorProcess[];
}

const START = Deno.build.os === "linux"
  ? { kind: "proc", prefix: "linux-starttime:" }
  : WINDOWS
  ? { kind: "windows", prefix: "windows-createtime:" }
  : { kind: "ps", prefix: "ps-lstart:" };

/** `ait lock` reads `ps` in local time, and would take a start time in UTC for a dead holder's. */
function processes(): Processes {
  return START.kind === "ps" ? psProcesses(runSync) : systemProcesses();
}

/** The caller's anchor. The pids that `ait lock` would choose come first, so that it knows our locks as its own. */
export function currentAnchor(notice: (text: string) => void): Anchor {
  const caller = currentCaller();
  const pids = new Set([declaredPid(notice), panePid(), caller.pid]);
  return { session: caller.session ?? ciJob(), processes: [...pids].flatMap((pid) => (pid ? anchorProcess(pid) : [])) };
}

export function isAnchored({ session, processes }: Anchor): boolean {
  return Boolean(session) || processes.length > 0;
}

export function anchorProcess(pid: number): AnchorProcess {
  const start = findProcess(pid)?.start?.slice(START.prefix.length);
  return {
    pid,
    pidStart: start ?? null,
    pidStartKind: start ? START.kind : "none",
    pidNamespace: (start && processes().namespace?.()) || null,
  };
}

function findProcess(pid: number): { start?: string } | undefined {
  try {
    return processes().find(pid);
  } catch {
    return {}; // The system cannot say, so it may be there.
  }
}

/** The hook knows more than the lock does: a session can end while its process runs, or resume in another. */
export function holderLiveness(lock: TaskRecord): Liveness {
  const session = sessionBehind(lock);
  if (session?.state === "closed") return "gone";
  const recorded = processLiveness(lock);
  return session?.pid && (!lock.pid || recorded === "gone") ? livenessOfSession(session) : recorded;
}

function sessionBehind({ session, host }: TaskRecord): Session | undefined {
  if (!session || host !== Deno.hostname()) return undefined;
  return withStore((store) => readSession(store, currentSession(store, session), 0, Date.now()));
}

function processLiveness(lock: TaskRecord): Liveness {
  const liveness = livenessOf({
    host: lock.host,
    pid: lock.pid,
    start: lock.pidStart && lock.pidStartKind === START.kind ? START.prefix + lock.pidStart : null,
    namespace: lock.pidNamespace,
    // `locked_at` is cut to the minute.
    seenAt: Date.parse(lock.acquiredAt ?? `${lock.lockedAt.replace(" ", "T")}:59`),
  }, processes());
  return liveness === "running" && START.kind === "ps" ? "running-unverified" : liveness;
}

/** Jobs share a bot's email, so without an anchor each would take the lock from the last. */
export function ciJob(): string | undefined {
  if (env("GITLAB_CI") && env("CI_JOB_ID")) return `gitlab:${env("CI_JOB_ID")}`;
  if (!env("GITHUB_ACTIONS") || !env("GITHUB_RUN_ID")) return undefined;
  // The jobs of a matrix differ only in their runner.
  return ["github", ...["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "GITHUB_JOB", "RUNNER_NAME"].map(env)].join(":");
}

function declaredPid(notice: (text: string) => void): number | undefined {
  const declared = env("AIT_AGENT_PID");
  if (!declared) return undefined;
  const pid = wholeNumber(declared) ?? 0;
  if (pid > 1 && findProcess(pid)) return pid;
  notice(`Ignoring AIT_AGENT_PID=${quoted(declared)}: it names no live process`);
}

/** The process of the caller's pane, if that is on the tmux server where `ait` starts its agents. */
function panePid(): number | undefined {
  const [pane, socket] = [env("TMUX_PANE"), env("TMUX")?.split(",")[0]];
  const name = (Deno.env.get("AITASKS_TMUX_SOCKET") ?? "ait").trim();
  if (!pane || !socket || (name && !socket.endsWith(`/${name}`))) return undefined;
  const answer = ifPresent(() => runSync("tmux", ["-S", socket, "display-message", "-p", "-t", pane, "#{pane_pid}"]));
  return wholeNumber(answer?.stdout);
}
