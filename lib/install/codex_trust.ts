/** Codex runs a hook only while its `config.toml` holds an approval of that exact entry, in that position. @module */

import { member, type Node } from "./jsonc.ts";
import { ourHandlers } from "./wiring.ts";

/** The end of the key, and the hash, under which Codex records approval of the hook that judges tool calls. */
export async function approvalOf(hooks: string): Promise<{ key: string; hash: string } | undefined> {
  const found = ourHandlers(hooks).find(({ event }) => event === "PreToolUse");
  if (!found) return undefined;
  const { group, handler } = found;
  const [command, timeout] = ["command", "timeout"].map((key) => member(handler, key)?.value);
  // Codex hashes these with sorted keys.
  const identity = JSON.stringify({
    event_name: "pre_tool_use",
    hooks: [{ async: false, command, timeout, type: "command" }],
    matcher: member(group, "matcher")?.value,
  });
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(identity)));
  const position = (node: Node) => node.parent!.children!.indexOf(node);
  return { key: `:pre_tool_use:${position(group)}:${position(handler)}`, hash: `sha256:${digest.toHex()}` };
}

export async function isApproved(hooks: string, config: string): Promise<boolean> {
  const approval = await approvalOf(hooks);
  return !!approval &&
    config.split(/^\s*\[/m).some((table) =>
      table.includes(approval.key) && table.includes(approval.hash) && !/^\s*enabled\s*=\s*false/m.test(table)
    );
}
