import { list } from "../api/inspect.ts";
import { log } from "../api/log.ts";
import { HOUR, SECOND } from "../duration.ts";
import { canonicalJson } from "../json.ts";
import { isReaderGone, print } from "../output.ts";
import { pause } from "../pause.ts";
import type { Command } from "./command.ts";
import { dashboard, type Overview } from "./display/dashboard.ts";
import { Screen } from "./display/screen.ts";
import { printList } from "./display/status_text.ts";
import { isInteractive, screenSize } from "./display/terminal.ts";
import { interruptibly } from "./interrupt.ts";
import { intervalOf } from "./lock_options.ts";

const QUIT_KEYS = ["q", "Q", "\x03", "\x04"];
const SCROLL_KEYS: Record<string, number> = {
  j: 1,
  k: -1,
  "\x1b[B": 1,
  "\x1b[A": -1,
  " ": 10,
  "\x1b[6~": 10,
  "\x1b[5~": -10,
};

export const command: Command = {
  summary: "Keep a live dashboard of holds, waiters and refusals",
  operands: "",
  mostOperands: 0,
  options: {
    interval: { value: "SECONDS", about: "How often to look (default 2)" },
    json: { about: "Print a line of JSON whenever the list changes" },
  },
  examples: ["watch", "watch --interval 0.5", "watch --json"],
  async run(invocation) {
    const interval = intervalOf(invocation) ?? 2 * SECOND;
    if (invocation.json || !isInteractive(Deno.stdout)) await printChanges(interval, invocation.json);
    else await interruptibly((signal) => showDashboard(interval, signal));
    return 0;
  },
};

async function printChanges(interval: number, json: boolean): Promise<void> {
  for (let previous = ""; !isReaderGone(); await pause(interval)) {
    const holds = await list();
    const current = canonicalJson(holds);
    if (current === previous) continue;
    previous = current;
    if (json) print(current);
    else printList(holds);
  }
}

async function showDashboard(interval: number, interrupted: AbortSignal): Promise<void> {
  const quit = new AbortController();
  const signal = AbortSignal.any([interrupted, quit.signal]);
  let overview = await look();
  let scroll = 0;
  const draw = (by = 0) => {
    const size = screenSize();
    const frame = dashboard(overview, size, scroll + by);
    scroll = frame.scroll;
    screen.draw(frame.lines, size.columns);
  };
  using screen = new Screen({
    onResize: () => draw(),
    onKeys(keys) {
      if (QUIT_KEYS.some((key) => keys.includes(key))) quit.abort();
      else draw(Object.entries(SCROLL_KEYS).reduce((sum, [key, by]) => sum + by * (keys.split(key).length - 1), 0));
    },
  });
  try {
    for (;; overview = await look()) {
      draw();
      await pause(interval, signal);
    }
  } catch (error) {
    if (error !== signal.reason) throw error;
  }
}

async function look(): Promise<Overview> {
  const refusals = log({ action: "refuse", limit: 8 }).filter(({ at }) => at > Date.now() - HOUR);
  return { holds: await list(), refusals };
}
