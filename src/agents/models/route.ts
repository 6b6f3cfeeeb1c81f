import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { asset } from "../../run/assets.ts";
import type { Stage } from "../agent.ts";
import type { Endpoint } from "./endpoint.ts";
import { CallFailure } from "./errors.ts";

/** A role's primary model and its fallback. One that has failed for good is not tried again in this run. */
interface Route {
  endpoints: Endpoint[];
  timeout: number;
  /** By endpoint, why it was given up. */
  lost: Map<Endpoint, CallFailure>;
}

export const routes: WeakMap<BaseChatModel, Route> = new WeakMap();

const longestWait: number = 120_000;

export function clients(): typeof import("./clients.ts") {
  return createRequire(import.meta.url)(asset("dist", "model-clients.js"));
}

/** What stands for a route on the stage. Only `askModel` can call it. */
export function routedModel(endpoints: Endpoint[], timeout: number): BaseChatModel {
  const model = clients().clientFor(endpoints[0] as Endpoint, () => Promise.reject(new Error("Use askModel.")));
  routes.set(model, { endpoints, timeout, lost: new Map() });
  return model;
}

/** Tries the primary, again where that may help, and then the fallback. */
export async function follow<Answer>(
  { endpoints, lost }: Route,
  { signal, events }: Stage,
  call: (endpoint: Endpoint) => Promise<Answer>,
): Promise<Answer> {
  for (const [index, endpoint] of endpoints.entries()) {
    for (let retries = 0; !lost.has(endpoint); retries++) {
      try {
        return await call(endpoint);
      } catch (failure) {
        signal?.throwIfAborted();
        if (!(failure instanceof CallFailure) || failure.isOverflow) throw failure;
        const [wait, next] = [waitAfter(failure, retries), endpoints[index + 1]];
        if (wait !== undefined) {
          events.emit({ type: "notice", message: `${failure.message} Trying again in ${Math.ceil(wait / 1000)} s.` });
          await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
        } else if (!lost.has(endpoint)) {
          lost.set(endpoint, failure);
          if (next) events.emit({ type: "warning", message: `${failure.message} Falling back to ${next.label}.` });
        }
      }
    }
  }
  throw new CallFailure([...lost.values()].map(({ message }) => message).join("\n"));
}

/** In milliseconds. Undefined when another try would not help. */
function waitAfter({ status, retryAfter, isTimeout, message }: CallFailure, retries: number): number | undefined {
  if (isTimeout || status === 408) return retries < 2 ? 0 : undefined;
  if (status === undefined) return retries < 2 ? 500 * 2 ** retries : undefined;
  if ((status !== 429 && status < 500) || retries >= 3 || message.includes("insufficient_quota")) return undefined;
  const wait = retryAfter ?? 1000 * 2 ** retries * (1 - Math.random() / 4);
  return wait <= longestWait ? wait : undefined;
}
