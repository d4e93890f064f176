import { canonical, processEnvironment as env } from "../checkout/paths.ts";
import { SECOND } from "../duration.ts";
import { ADAPTERS } from "../harness/detect.ts";
import { NAMELESS } from "../harness/event.ts";
import { identifyCaller } from "../holds/caller.ts";
import { Database } from "../holds/database.ts";
import { obstacleIn } from "../holds/holder.ts";
import { stateDirectory } from "../holds/state_directory.ts";
import { STORE } from "../holds/store.ts";
import { review } from "../hook/review.ts";
import { Scene } from "../hook/scene.ts";
import { describe } from "../policy/verdict.ts";
import { analyse } from "../shell/analyse.ts";
import type { Effect } from "../shell/effects.ts";
import type { SessionOptions } from "./inspect.ts";
import { projectRoot } from "./root.ts";
import { type Status, statusOf } from "./status.ts";

export interface ExplainOptions extends SessionOptions {
  readonly cwd?: string;
  readonly dialect?: "bash" | "powershell";
}

export interface Explanation {
  readonly effects: readonly Effect[];
  /** The state of each root that the effects reach. */
  readonly holds: readonly Status[];
  readonly verdict: "pass" | "ask" | "deny";
  /** What the agent would be told. */
  readonly message: string;
}

/** What the hook would make of a shell command. It runs nothing and records nothing. */
export async function explain(command: string, { cwd = ".", dialect, session }: ExplainOptions): Promise<Explanation> {
  projectRoot(cwd);
  using store = Database.view(stateDirectory(), STORE, 30 * SECOND, "It is only being read");
  const caller = identifyCaller(store, session);
  const actor = { session: caller.session ?? NAMELESS, agent: caller.agent };
  const here = canonical(cwd);
  using scene = new Scene(store, { actor, cwd: here, project: here, now: Date.now(), remembers: true });
  const effects = analyse(command, { cwd: here, env, dialect, readOnly: scene.settingsAt(scene.place).readOnly });
  const canAsk = ADAPTERS.find(({ client }) => client === caller.client)?.canAsk ?? true;
  const { targets, verdict } = await review(scene, effects, { byFileTool: false, canAsk });
  const { decision, objections, waived, notes } = verdict();
  return {
    effects,
    holds: [...new Set(targets.map(({ root }) => root))].map((root) => {
      const holds = scene.holdsAt(root);
      return statusOf(store, root, obstacleIn(holds) ?? holds.lock ?? holds.lease);
    }),
    verdict: decision,
    message: describe("", [...objections, ...waived, ...notes]),
  };
}
