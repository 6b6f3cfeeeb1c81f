import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Task, TaskStatus } from "../../src/queue/types.ts";
import { type Action, api, useAction, useLoaded } from "../client.ts";
import { href } from "../route.ts";
import { Heading } from "../ui/heading.tsx";
import { Rows, Search } from "../ui/rows.tsx";
import { Await, Empty, Problem } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";
import { Inline, Prose } from "../ui/text.tsx";
import { TaskCommands } from "./commands.tsx";

const groups: Record<string, TaskStatus[]> = {
  "Waiting for you": ["awaiting-approval", "needs-human", "failed"],
  Running: ["running"],
  "Up next": ["ready", "waiting", "blocked"],
  Over: ["delivered", "cancelled"],
};

export function Queue(): VNode {
  const loaded = useLoaded<{ tasks: Task[] }>(api("tasks"), 2000);
  const action = useAction();
  const [words, setWords] = useState("");
  const all = loaded.data?.tasks ?? [];
  const has = (status: TaskStatus): boolean => all.some((task) => task.status === status);
  const found = all.filter(({ task_id, title, status }) =>
    `${task_id} ${title} ${status}`.toLowerCase().includes(words),
  );
  return (
    <>
      <Heading
        title="Queue"
        detail={
          has("ready") && !has("running") && <Prose text="No task is running. `xiyou worker` takes the ready ones." />
        }
      >
        {all.length > 0 && <Search label="Filter tasks" onInput={setWords} />}
        <a class="button" href={href("plan")}>
          Plan a task
        </a>
      </Heading>
      <Problem error={action.error} />
      <Await loaded={loaded}>
        {() =>
          found.length === 0 ? (
            <Nothing isFiltered={all.length > 0} />
          ) : (
            Object.entries(groups).map(([title, statuses]) => (
              <Rows key={title} title={title} items={found.filter((task) => statuses.includes(task.status))}>
                {(task) => <Row key={task.task_id} task={task} action={action} onDone={loaded.reload} />}
              </Rows>
            ))
          )
        }
      </Await>
    </>
  );
}

function Row({ task, action, onDone }: { task: Task; action: Action; onDone(): void }): VNode {
  return (
    <li>
      <Status status={task.status} />
      <div>
        <a href={href("queue", task.task_id)}>
          <Inline line={task.title} />
        </a>{" "}
        <small>{[task.task_id, task.priority, task.workflow, task.flow].filter(Boolean).join(" · ")}</small>
        <p>
          <Prose text={task.reason} />
        </p>
      </div>
      <div class="actions">
        <TaskCommands task={task} action={action} onDone={onDone} />
      </div>
    </li>
  );
}

function Nothing({ isFiltered }: { isFiltered: boolean }): VNode {
  if (isFiltered) return <Empty title="No task matches" />;
  return (
    <Empty title="The queue is empty">
      <p>
        <Prose text="Plan a task here, or add task files with `xiyou tasks add FILE`. Then `xiyou worker` does them unattended." />
      </p>
    </Empty>
  );
}
