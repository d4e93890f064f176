// Written by `project-lock install opencode`, which replaces any edit. Hands OpenCode's events to the project-lock hook.

import { spawn } from "node:child_process";
import process from "node:process";

/** The shell command for each event. */
const COMMANDS = {};

const WRITE_TOOLS = new Set(["write", "edit", "multiedit", "patch", "apply_patch", "bash"]);
const SHELL = process.platform === "win32" ? "powershell.exe" : "/bin/sh";
const TIMEOUT = 30_000;

/** Resolves to `{ deny?, note?, fault? }` and never rejects: a broken hook must not stop the agent. */
function askHook(event, payload) {
  return new Promise((resolve, reject) => {
    const child = spawn(COMMANDS[event], { shell: SHELL, timeout: TIMEOUT, windowsHide: true });
    const output = { stdout: "", stderr: "" };
    for (const name in output) child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (code === 0) resolve(output.stdout);
      else reject(new Error(output.stderr || `it ended with ${signal ?? code}`));
    });
    // The hook may end without reading; its exit status tells why.
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((answer) => JSON.parse(answer.trim() || "{}") ?? {})
    .catch((error) => ({ fault: `project-lock: the hook failed, so this call was not checked: ${error.message}` }));
}

export const ProjectLock = ({ client, directory }) => {
  const parents = new Map();
  const notes = new Map();

  async function tell(event, sessionID, details) {
    const session = { sessionID, parentID: parents.get(sessionID), cwd: directory, pid: process.pid };
    const answer = await askHook(event, { ...session, ...details });
    const message = answer.fault ?? answer.systemMessage;
    if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => console.error(message));
    // Only a tool's output reaches the model, so a note waits for the next one.
    if (answer.note) notes.set(sessionID, [...notes.get(sessionID) ?? [], answer.note]);
    return answer;
  }

  return Promise.resolve({
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (!WRITE_TOOLS.has(tool)) return;
      const { deny } = await tell("tool.execute.before", sessionID, { tool, callID, args });
      if (deny) throw new Error(deny);
    },
    "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      // The agent need not wait for this.
      tell("tool.execute.after", sessionID, { tool, callID, args });
      if (typeof result?.output === "string" && notes.has(sessionID)) {
        result.output = [result.output, ...notes.get(sessionID)].join("\n\n");
        notes.delete(sessionID);
      }
      return Promise.resolve();
    },
    async "chat.message"({ sessionID }) {
      await tell("chat.message", sessionID);
    },
    "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.PROJECT_LOCK_SESSION = sessionID;
    },
    async event({ event: { type, properties } }) {
      if (!type.startsWith("session.") || !(type in COMMANDS)) return;
      const sessionID = properties.sessionID ?? properties.info.id;
      if (properties.info?.parentID) parents.set(sessionID, properties.info.parentID);
      await tell(type, sessionID);
    },
  });
};
