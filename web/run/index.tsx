import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunDetail } from "../../src/web/api.ts";
import { api, runFile, useAction, useLoaded } from "../client.ts";
import { Diffs } from "../result/diff.tsx";
import { Files } from "../result/files.tsx";
import { Result } from "../result/index.tsx";
import { href } from "../route.ts";
import { Command } from "../ui/command.tsx";
import { Heading } from "../ui/heading.tsx";
import { Await, Problem } from "../ui/states.tsx";
import { Ago, Prose } from "../ui/text.tsx";
import { Live } from "./live.tsx";
import { RunStatus } from "./status.tsx";
import { type Stream, useStream } from "./stream.ts";
import { Waiting } from "./waiting.tsx";

const tabs: Record<string, string> = { result: "Result", diff: "Diff", activity: "Activity", files: "Files" };

/** With no tab in its address, a run shows its activity while it works, and then its result. */
export function Run({ id, tab }: { id: string; tab?: string }): VNode {
  const stream = useStream(id);
  const [isFinished, setFinished] = useState(false);
  // A process that is killed sends no event, so an unfinished run is also polled.
  const loaded = useLoaded<RunDetail>(api("runs", id), isFinished ? undefined : 1500);
  const turn = stream.events.findLastIndex(
    ({ kind, event }) => ["waiting", "done", "error"].includes(kind) || event?.type === "resume",
  );
  useEffect(() => setFinished(loaded.data?.state === "finished"), [loaded.data?.state]);
  useEffect(() => {
    if (turn >= 0) loaded.reload();
  }, [turn, loaded.reload]);
  // A run that waited for approval of its cost gets its lasting id only afterwards.
  const lastingId = loaded.data?.id ?? id;
  useEffect(() => {
    if (lastingId !== id) location.replace(href("runs", lastingId));
  }, [lastingId, id]);
  return (
    <Await loaded={loaded}>
      {(run) => (
        <>
          <Top run={run} onDone={loaded.reload} />
          <Waiting run={run} onDone={loaded.reload} />
          {run.state === "finished" ? (
            <Finished run={run} stream={stream} tab={tab && Object.hasOwn(tabs, tab) ? tab : "result"} />
          ) : (
            <Live stream={stream} state={run.state} />
          )}
        </>
      )}
    </Await>
  );
}

function Top({ run, onDone }: { run: RunDetail; onDone(): void }): VNode {
  const action = useAction();
  const shared = { action, onDone };
  const detail = (
    <>
      <span role="status">
        <RunStatus run={run} />
      </span>{" "}
      {run.workflow} · started <Ago time={run.startedAt} />
      {run.seconds !== undefined && ` · took ${run.seconds.toFixed(1)} s`} · <code>{run.id}</code>
    </>
  );
  return (
    <>
      <Heading title={run.title || run.id} detail={detail}>
        {(run.workflow === "design-tests" || run.record?.workflow === "skill") && (
          <a class="button" href={href("design", run.id)}>
            Open its phases
          </a>
        )}
        {run.canResume && run.state !== "waiting" && (
          <Command label="Resume" path={api("runs", run.id, "resume")} isPrimary {...shared} />
        )}
        {run.canCancel && (
          <Command label="Cancel run" confirm="Yes, cancel it" path={api("runs", run.id, "cancel")} {...shared} />
        )}
        {run.zip && (
          <a class="button primary" href={runFile(run.id, run.zip)} download>
            Download the zip
          </a>
        )}
      </Heading>
      <Problem error={action.error} />
      {run.state === "interrupted" && (
        <p class="callout warn">
          <Prose text={run.summary || "This run stopped before it had a result."} />
        </p>
      )}
    </>
  );
}

function Finished({ run, stream, tab }: { run: RunDetail; stream: Stream; tab: string }): VNode {
  const shown = Object.entries(tabs).filter(([name]) => name !== "diff" || run.record?.workflow !== "skill");
  return (
    <>
      <nav class="tabs" aria-label="Views of this run">
        {shown.map(([name, label]) => (
          <a key={name} href={href("runs", run.id, name)} aria-current={name === tab ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {tab === "result" && <Result run={run} />}
      {tab === "diff" && <Diffs run={run} />}
      {tab === "activity" && <Live stream={stream} state={run.state} />}
      {tab === "files" && <Files run={run} />}
    </>
  );
}
