import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, number } from "../../reports/text.ts";
import type { LiveEvent, RunState } from "../../src/web/api.ts";
import { Empty } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import { Prose } from "../ui/text.tsx";
import { briefly, type Lane, lanesOf } from "./lanes.ts";
import type { Stream } from "./stream.ts";

const shownEvents: number = 200;

/** What each role does, and how far the run has come. */
export function Live({ stream, state }: { stream: Stream; state: RunState }): VNode {
  const { events, isLost } = stream;
  const progress = events.filter(({ kind }) => ["phase", "waiting", "done", "error"].includes(kind));
  const lanes = lanesOf(events, state);
  return (
    <>
      {isLost && (
        <p class="callout warn" role="status">
          The live view has lost the server. What it shows may be out of date.
        </p>
      )}
      {events.length === 0 && <Empty title={state === "running" ? "The run is starting" : "No activity to show"} />}
      <div class="lanes">
        {lanes.map((lane) => (
          <RoleLane key={lane.role} lane={lane} />
        ))}
      </div>
      {lanes.length > 1 && (
        <div class="progress">
          <h2>Progress</h2>
          <Log label="Progress" events={progress} isSpoken />
        </div>
      )}
    </>
  );
}

function RoleLane({ lane }: { lane: Lane }): VNode {
  return (
    <section class="lane" aria-label={lane.name}>
      <header>
        <h2>{lane.name}</h2>
        <Status status={lane.state} />
        <small>{lane.job}</small>
      </header>
      <Log label={`What ${lane.name} did`} events={lane.events} />
      {lane.refusals.length === 0 ? (
        <small class="refused">Nothing refused</small>
      ) : (
        <details class="refused bad" open>
          <summary>{count(lane.refusals.length, "refusal")}</summary>
          <Log label={`What ${lane.name} was refused`} events={lane.refusals} />
        </details>
      )}
    </section>
  );
}

/** Follows the newest line, unless the reader has scrolled up. */
function Log({ label, events, isSpoken }: { label: string; events: LiveEvent[]; isSpoken?: boolean }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  const lastTop = useRef(0);
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll ? 0 : Math.max(0, events.length - shownEvents);
  // Not only on a new line: a new lane beside this one makes its lines wrap anew.
  useLayoutEffect(() => {
    if (isFollowing.current) box.current?.scrollTo(0, box.current.scrollHeight);
  });
  return (
    <div
      class="log"
      role="log"
      aria-label={label}
      aria-live={isSpoken ? "polite" : "off"}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll it.
      tabIndex={0}
      ref={box}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < 24) isFollowing.current = true;
        else if (scrollTop < lastTop.current) isFollowing.current = false;
        lastTop.current = scrollTop;
      }}
    >
      {hidden > 0 && (
        <button type="button" onClick={() => setShowsAll(true)}>
          Show {number(hidden)} earlier
        </button>
      )}
      <ol>
        {events.slice(hidden).map((event, index) => (
          <li key={hidden + index} data-kind={event.kind}>
            <small>
              <b>{event.kind}</b> <time dateTime={event.time}>{new Date(event.time).toLocaleTimeString("en-GB")}</time>
            </small>
            <span title={event.text}>
              <Prose text={briefly(event)} />
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}
