import type { Status } from "../api/locks.ts";
import { quoted } from "../text.ts";
import { warn } from "./output.ts";

/** Runs `work`, telling on stderr whom it waits for: when that changes, and again after each `interval`. */
export function withProgress<T>(
  work: (onWait: (status: Status) => void) => Promise<T>,
  interval = Infinity,
): Promise<T> {
  let told = { news: "", at: 0 };
  return work((status) => {
    const news = status.locked ? `Waiting for ${quoted(status.lock.owner)}: ${quoted(status.lock.reason)}` : told.news;
    if (!news || (news === told.news && performance.now() - told.at < interval)) return;
    told = { news, at: performance.now() };
    warn(news);
  });
}
