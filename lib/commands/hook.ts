import { ADAPTERS } from "../harness/detect.ts";
import { runHook } from "../hook/main.ts";
import type { Command } from "./command.ts";

export const command: Command = {
  summary: "Answer one hook event from a client, given as JSON on stdin",
  operands: "",
  mostOperands: 0,
  // Clients take most other exit codes for a refusal of every call.
  usageExitCode: 1,
  options: {
    client: {
      about: "Who is calling, if the payload cannot tell",
      value: "NAME",
      choices: ADAPTERS.map(({ client }) => client),
    },
    event: { about: "The event, if the payload does not name it", value: "NAME" },
    "state-dir": { about: "The state directory", value: "PATH" },
    cli: { about: "How the commands in messages start", value: "PATH" },
    detached: { about: "The client will read no answer, so keep any note for later" },
  },
  examples: ["hook < payload.json"],
  async run({ has, value }) {
    const [client, event, stateDirectory, cli] = ["client", "event", "state-dir", "cli"].map(value);
    await runHook({ client, event, stateDirectory, cli, detached: has("detached"), confine: true });
    return 0;
  },
};
