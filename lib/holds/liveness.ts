/**
 * Tells whether a recorded process still runs. Only the CLI and the library can: the hook may not see processes.
 *
 * Invariant: `gone` is said only of a pid that this process could have seen.
 *
 * @module
 */

import { WINDOWS } from "../checkout/paths.ts";
import { SECOND } from "../duration.ts";
import { ifPresent, readText } from "../files.ts";

/** What is known of a holder's process. */
export type Liveness = "running" | "running-unverified" | "gone" | "unknown";

/** A process as it was recorded. */
export interface RecordedProcess {
  readonly host?: string | null;
  readonly pid?: number | null;
  /** The start token that {@link Processes.find} gave then. */
  readonly start?: string | null;
  readonly namespace?: string | null;
  /** When it was known to run, in epoch milliseconds. */
  readonly seenAt: number;
}

/** The seam between liveness and the operating system. */
export interface Processes {
  /** `undefined` if there is no such process. Throws if the system cannot say. */
  find(pid: number): { readonly start?: string } | undefined;
  /** Names the pid namespace, where there are such. */
  namespace?(): string | undefined;
  /** Whether a process recorded at that time may live outside what this one can see. */
  mayHide?(seenAt: number): boolean;
}

export function livenessOf(recorded: RecordedProcess, processes: Processes = systemProcesses()): Liveness {
  if (!recorded.pid || recorded.pid < 0 || recorded.host !== Deno.hostname()) return "unknown";
  try {
    const hidden = recorded.namespace
      ? recorded.namespace !== processes.namespace?.()
      : processes.mayHide?.(recorded.seenAt);
    const found = processes.find(recorded.pid);
    const comparable = found?.start && recorded.start;
    if (comparable && found.start === recorded.start) return "running";
    if (hidden) return "unknown";
    return found && !comparable ? "running-unverified" : "gone";
  } catch {
    return "unknown";
  }
}

/** The start token and namespace to record for `pid`, as far as they can be seen from here. */
export function describeProcess(pid: number): Pick<RecordedProcess, "start" | "namespace"> {
  try {
    const processes = systemProcesses();
    const found = processes.find(pid);
    return found ? { start: found.start, namespace: processes.namespace?.() } : {};
  } catch {
    return {};
  }
}

export function systemProcesses(): Processes {
  if (Deno.build.os === "linux") return linuxProcesses;
  return WINDOWS ? windowsProcesses(runSparingly) : psProcesses(runSparingly);
}

/** Whether Ctrl-C at a terminal reaches this process, and so every process in its group. */
export function isInForeground(): boolean {
  if (Deno.build.os !== "linux") return [Deno.stdin, Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal());
  const [, , group, , , foreground] = statFields(Deno.pid) ?? [];
  return Number(foreground) > 0 && group === foreground;
}

const TICKS_PER_SECOND = 100;
const SANDBOX_INITS = /^(?:bwrap|codex|apply-seccomp)/;

/** The fields of `/proc/PID/stat` from the third on; the second may hold spaces. */
function statFields(pid: number): string[] | undefined {
  const stat = readText(`/proc/${pid}/stat`);
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
}

const linuxProcesses: Processes = {
  find(pid) {
    const fields = statFields(pid);
    return fields && fields[0] !== "Z" ? { start: `linux-starttime:${fields[19]}` } : undefined;
  },
  namespace: () => ifPresent(() => Deno.readLinkSync("/proc/self/ns/pid")),
  mayHide(seenAt) {
    const init = statFields(1);
    if (!init || SANDBOX_INITS.test(readText("/proc/1/comm") ?? "")) return true;
    // A namespace younger than the record cannot hold its process. After a reboot, though, nothing does.
    const bootedAt = Date.now() - parseFloat(Deno.readTextFileSync("/proc/uptime")) * 1000;
    return seenAt > bootedAt && seenAt < bootedAt + (Number(init[19]) / TICKS_PER_SECOND) * 1000;
  },
};

type Runner = (program: string, args: string[]) => { code: number; stdout: string; stderr: string };

export function runSync(program: string, args: string[], env: Record<string, string> = {}): ReturnType<Runner> {
  const { code, stdout, stderr } = new Deno.Command(program, { args, env: { LC_ALL: "C", ...env } }).outputSync();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout).trim(), stderr: decoder.decode(stderr).trim() };
}

const answers = new Map<string, { at: number; answer: ReturnType<Runner> }>();

/** A wait looks 25 times a second, which is too often to start a program. */
const runSparingly: Runner = (program, args) => {
  const key = args.join(" ");
  if (performance.now() - (answers.get(key)?.at ?? -Infinity) > SECOND) {
    answers.set(key, { answer: runSync(program, args, { TZ: "UTC" }), at: performance.now() });
  }
  return answers.get(key)!.answer;
};

/** macOS and the BSDs. `ps` exits 1 in silence for a pid that is not there. */
export function psProcesses(run: Runner): Processes {
  return {
    find(pid) {
      const { code, stdout, stderr } = run("ps", ["-o", "lstart=", "-p", String(pid)]);
      if (code === 0 && stdout) return { start: `ps-lstart:${stdout.replace(/\s+/g, "_")}` };
      if (code === 1 && !stderr) return undefined;
      throw new Error(`ps failed: ${stderr}`);
    },
  };
}

export function windowsProcesses(run: Runner): Processes {
  return {
    find(pid) {
      const script = `$p = Get-Process -Id ${pid} -ErrorAction SilentlyContinue; ` +
        `if (!$p) { 'none' } elseif ($p.StartTime) { $p.StartTime.ToFileTime() } else { 'protected' }`;
      const { stdout, stderr } = run("powershell", ["-NoProfile", "-NonInteractive", "-Command", script]);
      if (stdout === "none") return undefined;
      if (stdout === "protected") return {};
      if (/^\d+$/.test(stdout)) return { start: `windows-createtime:${stdout}` };
      throw new Error(`Get-Process failed: ${stderr}`);
    },
  };
}
