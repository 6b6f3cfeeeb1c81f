import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { clip, oneLine } from "../../reports/text.ts";
import type { Listener, RunEvent } from "../run/events.ts";
import { someOf } from "../run/words.ts";

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Turns a run's events into progress notifications, if the host asked for them. */
export function followProgress({ _meta, sendNotification }: Request): { show: Listener; close(): void } {
  const progressToken = _meta?.progressToken;
  let [progress, message] = [0, "Waiting to start"];
  const send = (): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // A host that has left needs no news.
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  };
  // Hosts give up on a call that stays silent.
  const heartbeat = setInterval(send, 5000);
  return {
    show(event: RunEvent): void {
      const news = describe(event);
      if (!news) return;
      message = clip(oneLine(news), 200);
      send();
    },
    close: () => clearInterval(heartbeat),
  };
}

function describe(event: RunEvent): string | undefined {
  if (event.type === "spawn") return `${event.task} ${someOf(event.files)}`;
  if ("message" in event) return event.message;
  return "summary" in event && event.type !== "end" ? event.summary : undefined;
}
