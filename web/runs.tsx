import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../reports/text.ts";
import type { RunSummary } from "../src/web/api.ts";
import { api, useLoaded } from "./client.ts";
import { href } from "./route.ts";
import { RunStatus } from "./run/status.tsx";
import { Heading } from "./ui/heading.tsx";
import { Rows, Search } from "./ui/rows.tsx";
import { Await, Empty } from "./ui/states.tsx";
import { Ago, Inline, Prose } from "./ui/text.tsx";

const groups: Record<string, RunSummary["state"][]> = {
  "Waiting for you": ["waiting"],
  Running: ["running"],
  Earlier: ["finished", "interrupted"],
};

export function Runs(): VNode {
  const loaded = useLoaded<{ runs: RunSummary[] }>(api("runs"), 2000);
  const [words, setWords] = useState("");
  const total = loaded.data?.runs.length;
  return (
    <>
      <Heading title="Runs" detail={total ? count(total, "run") : undefined}>
        {!!total && <Search label="Filter runs" onInput={setWords} />}
      </Heading>
      <Await loaded={loaded}>
        {({ runs }) => (runs.length > 0 ? <Groups runs={runs} words={words} /> : <First />)}
      </Await>
    </>
  );
}

function Groups({ runs, words }: { runs: RunSummary[]; words: string }): VNode {
  const found = runs.filter(({ id, title, workflow, status, state }) =>
    [id, title, workflow, status ?? state].join(" ").toLowerCase().includes(words),
  );
  if (found.length === 0) return <Empty title="No run matches" />;
  return (
    <>
      {Object.entries(groups).map(([title, states]) => (
        <Rows key={title} title={title} items={found.filter((run) => states.includes(run.state))}>
          {(run) => <Row key={run.id} run={run} />}
        </Rows>
      ))}
    </>
  );
}

function Row({ run }: { run: RunSummary }): VNode {
  return (
    <li>
      <RunStatus run={run} />
      <div>
        <a href={href("runs", run.id)}>
          <Inline line={run.title || run.id} />
        </a>
        <p>
          <Prose text={run.question?.text ?? run.approval ?? run.summary} />
        </p>
      </div>
      <small>
        {run.workflow} · <Ago time={run.startedAt} />
      </small>
    </li>
  );
}

function First(): VNode {
  return (
    <Empty title="No runs yet">
      <p>A run works on a copy of your code. Runs that you start in a terminal show up here too.</p>
      <a class="button primary" href={href("new")}>
        Start the first run
      </a>
    </Empty>
  );
}
