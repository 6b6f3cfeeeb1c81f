import { clip, oneLine, shellCommand, visible } from "../../../reports/text.ts";
import type { Task, TaskStatus, Transition } from "../../queue/types.ts";

const advice: Record<TaskStatus, string | undefined> = {
  running: undefined,
  ready: "Run what is ready: xiyou tasks run",
  waiting: undefined,
  "awaiting-approval": "Let a task run: xiyou tasks approve ID",
  blocked: "See what frees a blocked task: xiyou tasks show ID",
  "needs-human": "Once the cause is mended: xiyou tasks retry ID",
  failed: "Once the cause is mended: xiyou tasks retry ID",
  delivered: "Write a delivery to the sources: xiyou tasks apply ID (--revert takes it out)",
  cancelled: undefined,
};

export const statuses = Object.keys(advice) as TaskStatus[];

const needNoReason: TaskStatus[] = ["ready", "delivered", "cancelled"];

/** A line for each task, the reason under each that is held up, and then what can be done. */
export function tableOf(tasks: Task[]): string {
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const idWidth = Math.min(32, widest(tasks.map((task) => task.task_id)));
  const statusWidth = widest(tasks.map((task) => task.status));
  const rows = tasks.flatMap(({ task_id, status, priority, title, reason }) => [
    [oneLine(task_id).padEnd(idWidth), status.padEnd(statusWidth), priority, clip(oneLine(title), 80)].join("  "),
    ...(needNoReason.includes(status) ? [] : [`${" ".repeat(idWidth)}  ${clip(oneLine(reason), 200)}`]),
  ]);
  return [...rows, "", ...new Set(tasks.flatMap(({ status }) => advice[status] ?? []))].join("\n");
}

export function detailsOf(task: Task, subtasks: Task[], transitions: Transition[], next: string[]): string {
  const facts = {
    Status: `${task.status}: ${task.reason}`,
    Priority: task.priority,
    Workflow: task.workflow && `${task.workflow}, ${task.flow} flow`,
    Options: Object.keys(task.options).length > 0 && JSON.stringify(task.options),
    Files: task.files.join(", "),
    "Depends on": task.depends_on.join(", "),
    "Part of": task.parent,
    Approval: task.approval.join(" "),
    Code: task.repository && `${task.repository} at ${task.commit}`,
    Runs: task.runs > 0 && `${task.runs}${task.worker ? `, last by ${task.worker}` : ""}`,
  };
  const section = (title: string, lines: string[]): string =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${oneLine(line)}`)].join("\n") : "";
  return [
    oneLine(`${task.task_id}: ${task.title}`),
    visible(task.description).replace(/^(?=.)/gm, "  "),
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? `${name.padEnd(12)}${oneLine(value)}` : []))
      .join("\n"),
    section(
      "Subtasks",
      subtasks.map(({ task_id, status, title }) => `${task_id}  ${status}  ${title}`),
    ),
    section(
      "History",
      transitions.map(({ time, to, reason }) => `${time}  ${to}: ${reason}`),
    ),
    section("Next", next),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** For a task that is held up by others, the steps are those that move the others. */
export function nextSteps(task: Task, ancestors: Task[], subtasks: Task[], hasPatch: boolean): string[] {
  if (task.status === "waiting" || task.status === "blocked") {
    const steps = [...new Set([...ancestors, ...subtasks].flatMap(stepsOf))].slice(0, 10);
    return steps.length > 0 || !task.parent ? steps : [`See its parent: ${command("show", task.parent)}`];
  }
  const patch = [
    `Save its patch, result and zip: ${command("fetch", task.task_id)}`,
    `Write its patch to the sources: ${command("apply", task.task_id)}`,
    `Take it out again: ${command("apply", task.task_id, "--revert")}`,
  ];
  return [...stepsOf(task), ...(hasPatch ? patch.slice(0, task.status === "delivered" ? 3 : 1) : [])];
}

function stepsOf({ task_id, status }: Task): string[] {
  if (status === "ready") return [`Run: ${command("run", task_id)}`];
  if (status === "running") return [`Wait, or stop it: ${command("cancel", task_id)}`];
  if (status === "awaiting-approval") return [`Approve: ${command("approve", task_id)}`];
  if (status === "cancelled") return [`Bring back: ${command("retry", task_id)}`];
  return status === "failed" || status === "needs-human" ? [`Mend the cause, then: ${command("retry", task_id)}`] : [];
}

function command(verb: string, id: string, ...flags: string[]): string {
  return shellCommand(["xiyou", "tasks", verb, ...(id.startsWith("-") ? [...flags, "--", id] : [id, ...flags])]);
}
