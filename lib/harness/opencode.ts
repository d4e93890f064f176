import type { Adapter } from "./adapter.ts";

/** Talks to the plugin in `install/opencode_plugin.js`. */
export const opencode: Adapter = {
  client: "opencode",
  canAsk: false,
  hearsAt: ["start", "prompt", "before-tool"],
  open: ({ sessionID, parentID, cwd, pid, tool, args, callID }) => ({
    session: sessionID,
    parent: parentID,
    cwd,
    pid,
    tool,
    input: args,
    callId: callID,
  }),
  reply: ({ objection, note, warning }) => ({ deny: objection?.reason, note, fault: warning }),
};
