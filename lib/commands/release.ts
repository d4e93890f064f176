import { check } from "../api/inspect.ts";
import { forceRelease, release } from "../api/release.ts";
import { projectRoot } from "../api/root.ts";
import { print, printJson, warn } from "../output.ts";
import { usage } from "../usage.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { LOCK_ID_OPTION, SESSION_OPTION } from "./lock_options.ts";

export const command: Command = {
  summary: "Give up your lock, or clear an abandoned one by force",
  operands: "[PATH]",
  options: {
    "lock-id": LOCK_ID_OPTION,
    force: { about: "Clear someone else's hold; this is audited" },
    reason: { value: "TEXT", about: "With --force: why it may go" },
    "expect-lock-id": { value: "ID", about: "With --force: the lock that you found abandoned" },
    session: SESSION_OPTION,
    json: JSON_OPTION,
  },
  examples: [
    "release",
    'release ../api --lock-id "$id"',
    'release --force --expect-lock-id "$id" --reason "its process is gone"',
  ],
  async run({ operands: [path = "."], json, has, value }) {
    if (has("expect-lock-id") && !has("force")) throw usage("--expect-lock-id needs --force. Did you mean --lock-id?");
    const session = value("session");
    const released = has("force")
      ? await forceRelease(path, { session, reason: value("reason") ?? "", expectLockId: value("expect-lock-id") })
      : await release(path, { session, lockId: value("lock-id") });
    const remains = released ? undefined : check(path, { session });
    const locked = remains?.locked ?? false;
    if (json) printJson({ released, locked, root: projectRoot(path) });
    else print(`${released ? "RELEASED" : locked ? "KEPT" : "FREE"} ${path}`);
    if (remains?.locked && !remains.mine) warn("project-lock: The lease there is not yours to release");
    return 0;
  },
};
