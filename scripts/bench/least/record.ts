/** The least that a hook with a store can do: read its payload, and commit one row. @module */

import { DatabaseSync } from "node:sqlite";

const input = new Uint8Array(1 << 16);
export const payload = JSON.parse(new TextDecoder().decode(input.subarray(0, Deno.stdin.readSync(input)!)));

const store = new DatabaseSync(`${Deno.args.at(-1)}/least.sqlite3`);
store.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE; CREATE TABLE IF NOT EXISTS calls (session)");
store.prepare("INSERT INTO calls VALUES (?)").run(payload.session_id);
