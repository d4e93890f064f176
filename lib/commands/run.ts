import { acquire, HeldError, requireValidTerms } from "../api/acquire.ts";
import { projectRoot } from "../api/root.ts";
import { MINUTE, parseDuration } from "../duration.ts";
import { ProjectLockError } from "../errors.ts";
import { warn } from "../output.ts";
import { lockTask, TaskHeldError, type TaskLock } from "../tasks/api.ts";
import { shellCommand } from "../text.ts";
import { usage } from "../usage.ts";
import type { Command, Invocation } from "./command.ts";
import { withProgress } from "./display/progress.ts";
import { HELD, statusLines } from "./display/status_text.ts";
import { interruptibly } from "./interrupt.ts";
import { HOLDER_OPTIONS, holderOptions, QUEUE_OPTION } from "./lock_options.ts";
import { runChild } from "./run_child.ts";
import { keepRenewed } from "./run_renewal.ts";
import { REMOTE_OPTIONS, taskOptions } from "./task_options.ts";

export const command: Command = {
  summary: "Hold a checkout's lock for the life of a command",
  operands: "[PATH] -- COMMAND…",
  runsCommand: true,
  options: {
    reason: { value: "TEXT", about: "What others read (default: the command line)" },
    duration: { value: "DURATION", about: "Your estimate, renewed as needed (default 5m)" },
    wait: QUEUE_OPTION,
    ...HOLDER_OPTIONS,
    task: { value: "ID", about: "Hold this task lock as well" },
    ...REMOTE_OPTIONS,
  },
  examples: ["run -- npm test", "run ../api --wait 10m -- make -C ../api", "run --task deploy -- ./deploy.sh"],
  async run(invocation) {
    if (!invocation.rest[0]) throw usage("Name the command after --, as in `project-lock run -- npm test`");
    const stray = Object.keys(REMOTE_OPTIONS).find(invocation.has);
    if (stray && !invocation.has("task")) throw usage(`--${stray} needs --task`);
    try {
      return await interruptibly((signal) => runHolding(invocation, signal));
    } catch (error) {
      // Stdout is the command's alone.
      if (error instanceof HeldError) warn(...statusLines(error.status));
      throw error instanceof TaskHeldError ? new ProjectLockError("held", error.message, HELD) : error;
    }
  },
};

async function runHolding(invocation: Invocation, signal: AbortSignal): Promise<number> {
  const { operands: [path = "."], rest, has, value } = invocation;
  const options = {
    reason: value("reason") ?? shellCommand(...rest).slice(0, 200),
    duration: value("duration") ?? 5 * MINUTE,
    ...holderOptions(invocation),
    ownerPid: Deno.pid,
    borrow: true,
    signal,
  };
  requireValidTerms(options);
  const root = projectRoot(path);

  // Always the task first, so that two runs cannot each hold what the other waits for.
  await using task = has("task") ? await takeTask(root, invocation, signal) : undefined;
  const lock = await withProgress((onWait) => acquire(root, { ...options, onWait }));
  await using _renewal = lock.alreadyHeld ? undefined : keepRenewed(lock, parseDuration(options.duration));
  signal.throwIfAborted();
  return await runChild(rest, {
    PROJECT_LOCK_ID: lock.record.lock_id,
    ...task && { PROJECT_LOCK_TASK_TOKEN: String(task.token) },
  });
}

function takeTask(cwd: string, invocation: Invocation, signal: AbortSignal): Promise<TaskLock> {
  const wait = invocation.has("wait") ? invocation.value("wait") || "365d" : undefined;
  return lockTask(invocation.value("task")!, { ...taskOptions(invocation, signal), cwd, wait, pid: Deno.pid });
}
