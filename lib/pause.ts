/** Sleeps, or rejects with the signal's reason as soon as it is aborted. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
}

/** Paces a wait of `patience` milliseconds. Each call sleeps longer, up to 5 s, and says whether to look again. */
export function pacer(patience: number, signal?: AbortSignal): () => Promise<boolean> {
  const deadline = performance.now() + patience;
  let interval = 250;
  return async () => {
    const left = deadline - performance.now();
    if (left <= 0) return false;
    interval = Math.min(interval * 1.5, 5000);
    await pause(Math.min(left, interval * (1 - Math.random() / 2)), signal);
    return true;
  };
}
