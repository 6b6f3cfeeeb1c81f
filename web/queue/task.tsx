import type { ComponentChildren, VNode } from "preact";
import { visible } from "../../reports/text.ts";
import type { Task, Transition } from "../../src/queue/types.ts";
import type { RunSummary, TaskDetail } from "../../src/web/api.ts";
import { api, useAction, useLoaded } from "../client.ts";
import { href } from "../route.ts";
import { Heading } from "../ui/heading.tsx";
import { Rows } from "../ui/rows.tsx";
import { Await, Problem } from "../ui/states.tsx";
import { Status, toneOf } from "../ui/status.tsx";
import { Ago, Prose } from "../ui/text.tsx";
import { TaskCommands } from "./commands.tsx";

export function TaskView({ id }: { id: string }): VNode {
  const loaded = useLoaded<TaskDetail>(api("tasks", id), 2000);
  const action = useAction();
  return (
    <Await loaded={loaded}>
      {({ task, transitions, files }) => (
        <>
          <Heading
            title={task.title}
            detail={
              <>
                <span role="status">
                  <Status status={task.status} />
                </span>{" "}
                added <Ago time={task.addedAt} /> · <code>{id}</code>
              </>
            }
          >
            {task.runs > 0 && <RunLink key={task.status} id={`task-${id}`} />}
            {files.map((name) => (
              <a key={name} class="button" href={api("tasks", id, "files", name)} download>
                {name}
              </a>
            ))}
            <TaskCommands task={task} action={action} onDone={loaded.reload} />
          </Heading>
          <Problem error={action.error} />
          {task.reason && (
            <p class={`callout ${toneOf(task.status)}`}>
              <Prose text={task.reason} />
            </p>
          )}
          <Facts task={task} />
          <Rows title="History" items={transitions.toReversed()}>
            {step}
          </Rows>
        </>
      )}
    </Await>
  );
}

/** A task that another machine ran has no run here. */
function RunLink({ id }: { id: string }): VNode | null {
  const { data } = useLoaded<RunSummary>(api("runs", id));
  if (!data) return null;
  return (
    <a class="button primary" href={href("runs", id)}>
      Open its run
    </a>
  );
}

function Facts({ task }: { task: Task }): VNode {
  const link = (id: string): VNode => (
    <a key={id} href={href("queue", id)}>
      {id}
    </a>
  );
  const facts: Record<string, ComponentChildren> = {
    Description: visible(task.description),
    Workflow: task.workflow ?? "None: it gathers its subtasks",
    Flow: task.flow,
    Priority: task.priority,
    "Part of": task.parent && link(task.parent),
    "Depends on": task.depends_on.length > 0 && task.depends_on.map(link),
    Files: task.files.length > 0 && task.files.map((path) => <code key={path}>{visible(path)}</code>),
    Options: Object.keys(task.options).length > 0 && <code>{visible(JSON.stringify(task.options))}</code>,
    "Approval for": visible(task.approval.join("\n")),
    Worker: task.worker,
  };
  return (
    <dl class="card facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function step({ time, to, reason, worker }: Transition): VNode {
  return (
    <li>
      <Status status={to} />
      <div>
        <Prose text={reason} />
      </div>
      <small>
        {worker && `${worker} · `}
        <Ago time={time} />
      </small>
    </li>
  );
}
