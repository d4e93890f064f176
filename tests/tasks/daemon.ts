/** `git daemon` on loopback, behind a relay that counts connections and can slow or break them. @module */

import { setTimeout as sleep } from "node:timers/promises";

export class Daemon {
  /** The service that each connection asked for. */
  connections: string[] = [];
  /** Milliseconds added to each connection. */
  latency = 0;
  /** Accepts connections and never answers. */
  silent = false;
  /** How many of the next pushes are applied without the client hearing of it. */
  answersToLose = 0;
  /** Runs before a connection is served. */
  before?: (service: string) => unknown;

  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly #serving: Promise<unknown>;
  readonly url = `git://127.0.0.1:${this.#listener.addr.port}`;

  constructor(readonly directory: string, readonly env: Record<string, string>) {
    this.#serving = Array.fromAsync(this.#listener, (connection) => [this.#serve(connection)])
      .then((served) => Promise.all(served.flat()));
  }

  async #serve(connection: Deno.Conn): Promise<void> {
    const reader = connection.readable.getReader();
    const receive = () => reader.read().then(({ value }) => value, () => undefined);
    const text = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);
    let request = await receive();
    // Git writes a packet's length and its text separately, and they can arrive so.
    if (request?.length === 4) request = new Uint8Array([...request, ...await receive() ?? []]);
    const service = text(request).includes("git-receive-pack") ? "push" : "fetch";
    this.connections.push(service);
    await Promise.all([sleep(this.latency), this.before?.(service)]);
    if (this.silent) {
      while (await receive());
      return;
    }

    const child = new Deno.Command("git", {
      args: ["daemon", "--inetd", "--export-all", "--enable=receive-pack", `--base-path=${this.directory}`],
      clearEnv: true,
      env: this.env,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    let muted = false;
    const upstream = (async () => {
      const writer = child.stdin.getWriter();
      for (let bytes = request; bytes; bytes = await receive()) {
        if (this.answersToLose && !muted && text(bytes).includes("report-status")) {
          this.answersToLose--;
          muted = true;
        }
        await writer.write(bytes).catch(() => {});
      }
      await writer.close().catch(() => {});
    })();
    const writer = connection.writable.getWriter();
    for await (const bytes of child.stdout) if (!muted) await writer.write(bytes).catch(() => {});
    await reader.cancel().catch(() => {});
    await Promise.all([child.status, upstream]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#listener.close();
    await this.#serving;
  }
}
