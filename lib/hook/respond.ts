/** An event to an answer. @module */

import type { Answer } from "../harness/adapter.ts";
import type { HookEvent } from "../harness/event.ts";
import { actorOf } from "../holds/sessions.ts";
import type { Store } from "../holds/store.ts";
import { beforeTool } from "./before_tool.ts";
import { Exchange, type Installation } from "./exchange.ts";
import { afterTool, endSession, endTurn, startSession, startTurn, stopSubagent } from "./lifecycle.ts";
import { Scene } from "./scene.ts";

/**
 * An event is dated a little before this code runs, to when Deno was starting up. File times come from a coarser
 * clock, and a write that follows our answer must not seem older than its call.
 */
const START_UP = 8;
const eventTime = Date.now() - START_UP;

export async function respond(store: Store, event: HookEvent, installation: Installation): Promise<Answer> {
  const actor = actorOf(store, event.session, event.agent);
  using scene = new Scene(store, { ...event, actor, now: eventTime, remembers: store.writable });
  const exchange = new Exchange(scene, event, installation);
  if (scene.checkout && event.moment !== "after-tool") await scene.ledgerOf(scene.checkout).baseline.head();
  switch (event.moment) {
    case "before-tool":
      return exchange.answer(await beforeTool(exchange, event.call!));
    case "after-tool":
      await afterTool(exchange, event.call!);
      break;
    case "start":
    case "prompt":
      if (actor.agent) exchange.record(() => {});
      else await (event.moment === "start" ? startSession : startTurn)(exchange);
      break;
    case "stop":
    case "end":
      await (actor.agent ? stopSubagent : event.moment === "stop" ? endTurn : endSession)(exchange);
  }
  return exchange.answer();
}
