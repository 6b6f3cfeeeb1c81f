import { useEffect, useState } from "preact/hooks";
import type { LiveEvent } from "../../src/web/api.ts";
import { api } from "../client.ts";

export interface Stream {
  events: LiveEvent[];
  isLost: boolean;
}

/** A reload brings a run's events in one burst, which is drawn once. */
const gatherMs: number = 60;

/** Every event of a run, from its start. */
export function useStream(id: string): Stream {
  const [stream, setStream] = useState<Stream>({ events: [], isLost: false });
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;
    // A browser keeps six connections to a server, so a tab that is out of sight gives its own up.
    const follow = (): void => {
      source?.close();
      if (document.hidden) return;
      const events: LiveEvent[] = [];
      source = new EventSource(api("runs", id, "events"));
      source.onopen = () => setStream((last) => ({ ...last, isLost: false }));
      source.onerror = () => setStream((last) => ({ ...last, isLost: true }));
      source.onmessage = ({ data }) => {
        const live = JSON.parse(data) as LiveEvent;
        // What the log has no line for is told again on each connection.
        if (!live.event && live.text === events.at(-1)?.text) return;
        events.push(live);
        timer ??= window.setTimeout(() => {
          timer = undefined;
          setStream((last) => ({ ...last, events: [...events] }));
        }, gatherMs);
      };
    };
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      source?.close();
      clearTimeout(timer);
    };
  }, [id]);
  return stream;
}
