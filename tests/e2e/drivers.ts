/** How to start each real client against a scripted model, what its shell `leaks`, and its tools. @module */

import { anthropic, chat, google, responses } from "./protocols.ts";

const PROMPT = "Follow the script.";
const KEY = "dummy-key";

export const DRIVERS = {
  claude: {
    npm: "@anthropic-ai/claude-code@2.1.358",
    protocol: anthropic,
    start: ({ url, sandbox }) => ({
      args: [
        ...["-p", PROMPT, "--allowedTools", "Bash,Read,Edit,Write,Agent"],
        ...sandbox ? ["--settings", JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } })] : [],
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    }),
    leaks: (session) => ({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session }),
    read: (file_path) => ["Read", { file_path }],
    create: (file_path, content) => ["Write", { file_path, content }],
    edit: (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }],
    shell: (command) => ["Bash", { command }],
    delegate: () => ["Agent", { description: "Help", prompt: PROMPT, run_in_background: false }],
  },

  codex: {
    npm: "@openai/codex@0.177.4",
    protocol: responses,
    start: ({ url, sandbox, checkTrust }) => ({
      args: [
        ...["exec", "--sandbox", sandbox ? "workspace-write" : "danger-full-access"],
        // Stands in for the approval that a person gives at the first start.
        ...checkTrust ? [] : ["--dangerously-bypass-hook-trust"],
        ...[
          `model="gpt-5.5"`,
          `model_provider="mock"`,
          `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
          "analytics.enabled=false",
          "features.plugins=false",
          // The test's HOME, and so its state directory, is in temp space.
          "sandbox_workspace_write.exclude_slash_tmp=true",
        ].flatMap((setting) => ["-c", setting]),
        PROMPT,
      ],
      env: { MOCK_KEY: KEY },
    }),
    leaks: (session) => ({ CODEX_SESSION_ID: session, CODEX_THREAD_ID: session }),
    read: (path) => ["exec_command", { cmd: `cat '${path}'`, login: false }],
    create: (path, text) => ["apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`],
    edit: (path, from, to) => [
      "apply_patch",
      `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`,
    ],
    shell: (cmd) => ["exec_command", { cmd, login: false, yield_time_ms: 30_000 }],
  },

  gemini: {
    npm: "@google/gemini-cli@0.72.0",
    protocol: google,
    files: (cwd) => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      },
      ".gemini/trustedFolders.json": { [cwd]: "TRUST_FOLDER" },
    }),
    start: ({ url }) => ({
      args: ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
    }),
    leaks: () => ({ GEMINI_CLI: "1" }),
    read: (file_path) => ["read_file", { file_path }],
    create: (file_path, content) => ["write_file", { file_path, content }],
    edit: (
      file_path,
      old_string,
      new_string,
    ) => ["replace", { file_path, old_string, new_string, instruction: "Edit" }],
    shell: (command) => ["run_shell_command", { command }],
  },

  copilot: {
    npm: "@github/copilot@1.0.102",
    protocol: chat,
    files: (cwd) => ({ ".copilot/config.json": { trustedFolders: [cwd] } }),
    start: ({ url }) => ({
      args: ["-p", PROMPT, "--allow-all"],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: "mock",
      },
    }),
    leaks: (session) => ({ COPILOT_AGENT_SESSION_ID: session }),
    read: (path) => ["view", { path }],
    create: (path, file_text) => ["create", { path, file_text }],
    edit: (path, old_str, new_str) => ["edit", { path, old_str, new_str }],
    shell: (command) => ["bash", { command, description: "Run" }],
    delegate: () => ["task", { name: "help", description: "Help", prompt: PROMPT, agent_type: "general-purpose" }],
  },

  opencode: {
    npm: "opencode-ai@1.19.6",
    protocol: chat,
    start: ({ url }) => ({
      args: ["run", PROMPT],
      env: {
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: "mock/mock",
          permission: "allow",
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: KEY },
              models: { mock: {} },
            },
          },
        }),
        // With a plugin present it first tries to fetch its plugin types.
        npm_config_registry: url,
      },
    }),
    leaks: (session) => ({ OPENCODE: "1", PROJECT_LOCK_SESSION: session }),
    read: (filePath) => ["read", { filePath }],
    create: (filePath, content) => ["write", { filePath, content }],
    edit: (filePath, oldString, newString) => ["edit", { filePath, oldString, newString }],
    shell: (command) => ["bash", { command, description: "Run" }],
    delegate: () => ["task", { description: "Help", prompt: PROMPT, subagent_type: "general" }],
  },
};
