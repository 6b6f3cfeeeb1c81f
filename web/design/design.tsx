import type { VNode } from "preact";
import type { RunSummary } from "../../src/web/api.ts";
import type { Design, Tab } from "../../src/web/design/api.ts";
import { api, useLoaded } from "../client.ts";
import { href } from "../route.ts";
import { Waiting } from "../run/waiting.tsx";
import { Heading } from "../ui/heading.tsx";
import { Await } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import { Panel } from "./panel.tsx";
import "./design.css";

/** A skill's run, such as a test design, with a tab for each group of phases. */
export function DesignView({ id, tab }: { id: string; tab?: string }): VNode {
  const loaded = useLoaded<Design>(api("runs", id, "design"), 1000);
  return (
    <Await loaded={loaded}>
      {({ skill, goal, isBusy, tabs }) => {
        const shown = tabs.find(({ name }) => name === tab) ?? tabs[0];
        const done = tabs.filter(({ status }) => status === "complete").length;
        const title = goal ?? (skill === "design-tests" ? "Test design" : skill);
        return (
          <>
            <Heading title={title} detail={`${done} of ${tabs.length} complete`}>
              {isBusy && <Status status="running" />}
              <a class="button" href={href("runs", id)}>
                Activity and files
              </a>
            </Heading>
            {isBusy && <Pending id={id} />}
            <TabList id={id} tabs={tabs} shown={shown} />
            {shown && <Panel key={shown.name} id={id} tab={shown} isBusy={isBusy} reload={loaded.reload} />}
          </>
        );
      }}
    </Await>
  );
}

/** A phase that was started here may wait for approval of its cost. */
function Pending({ id }: { id: string }): VNode | null {
  const { data, reload } = useLoaded<RunSummary>(api("runs", id), 1500);
  return data ? <Waiting run={data} onDone={reload} /> : null;
}

function TabList({ id, tabs, shown }: { id: string; tabs: Tab[]; shown?: Tab }): VNode {
  const open = (tab: Tab | undefined): void => {
    if (!tab) return;
    location.replace(href("design", id, tab.name));
    document.getElementById(`tab-${tab.name}`)?.focus();
  };
  const move = (event: KeyboardEvent, from: number): void => {
    const steps: Record<string, number> = {
      ArrowLeft: from - 1,
      ArrowRight: (from + 1) % tabs.length,
      Home: 0,
      End: -1,
    };
    const to = steps[event.key];
    if (to === undefined) return;
    event.preventDefault();
    open(tabs.at(to));
  };
  return (
    <div class="tabs" role="tablist" aria-label="Phases">
      {tabs.map((tab, index) => (
        <button
          key={tab.name}
          id={`tab-${tab.name}`}
          type="button"
          role="tab"
          aria-selected={tab === shown}
          aria-controls="phase-panel"
          tabIndex={tab === shown ? 0 : -1}
          onClick={() => open(tab)}
          onKeyDown={(event) => move(event, index)}
        >
          <span class="tab-name">{tab.name}</span>{" "}
          <Status status={tab.gate && tab.status === "waiting" ? "locked" : tab.status} />
        </button>
      ))}
    </div>
  );
}
