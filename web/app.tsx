import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { DesignView } from "./design/design.tsx";
import { Queue } from "./queue/index.tsx";
import { PlanView } from "./queue/plan.tsx";
import { TaskView } from "./queue/task.tsx";
import { href, useRoute } from "./route.ts";
import { Run } from "./run/index.tsx";
import { Runs } from "./runs.tsx";
import { Start } from "./start/index.tsx";
import { Heading } from "./ui/heading.tsx";

const sections: Record<string, string> = {
  runs: "Runs",
  queue: "Queue",
};

export function App(): VNode {
  const [section = "runs", ...rest] = useRoute();
  const main = useRef<HTMLElement>(null);
  const place = href(section, ...rest.slice(0, 1));
  const firstPlace = useRef<string | undefined>(place);
  useEffect(() => {
    if (place === firstPlace.current) return;
    firstPlace.current = undefined;
    // The link that was followed is gone, so the keyboard goes on from the new view.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header class="bar">
        <a class="brand" href={href()}>
          <img src="/icon.svg" alt="" width={22} height={22} />
          xiyou
        </a>
        <nav aria-label="Main">
          {Object.entries(sections).map(([name, label]) => (
            <a key={name} href={href(name)} aria-current={name === section ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <a class="button primary" href={href("new")}>
          New run
        </a>
      </header>
      <main ref={main} tabIndex={-1}>
        <View key={place} section={section} rest={rest} />
      </main>
    </>
  );
}

function View({ section, rest }: { section: string; rest: string[] }): VNode {
  const [id, tab] = rest;
  switch (section) {
    case "runs":
      return id ? <Run id={id} tab={tab} /> : <Runs />;
    case "queue":
      return id ? <TaskView id={id} /> : <Queue />;
    case "design":
      return <DesignView id={id ?? ""} tab={tab} />;
    case "plan":
      return <PlanView />;
    case "new":
      return <Start chosen={id} />;
    default:
      return <Heading title="Nothing is at this address" detail={<a href={href()}>Go to the runs</a>} />;
  }
}
