import type { Command } from "./command.ts";

/** Every command, in the order `--help` lists them. Each is loaded only when it is needed. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ command: Command }>>> = {
  install: () => import("./install.ts"),
  uninstall: () => import("./uninstall.ts"),
  doctor: () => import("./doctor.ts"),
  acquire: () => import("./acquire.ts"),
  check: () => import("./check.ts"),
  renew: () => import("./renew.ts"),
  release: () => import("./release.ts"),
  wait: () => import("./wait.ts"),
  run: () => import("./run.ts"),
  worktree: () => import("./worktree.ts"),
  list: () => import("./list.ts"),
  watch: () => import("./watch.ts"),
  log: () => import("./log.ts"),
  changes: () => import("./changes.ts"),
  adopt: () => import("./adopt.ts"),
  rescue: () => import("./rescue.ts"),
  task: () => import("./task.ts"),
  preflight: () => import("./preflight.ts"),
  explain: () => import("./explain.ts"),
  hook: () => import("./hook.ts"),
  completions: () => import("./completions.ts"),
};
