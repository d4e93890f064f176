/** Tries to lock each path that it is sent, and answers with the lock's id or `lost`. @module */

import { acquire, HeldError } from "../../mod.ts";

console.log("ready");
for await (const path of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  try {
    console.log((await acquire(path, { reason: "racing", duration: "1m" })).record.lock_id);
  } catch (error) {
    console.log(error instanceof HeldError ? "lost" : `failed: ${error}`);
  }
}
