import { randomUUID } from "node:crypto";
import type { NewTask } from "../queue/types.ts";
import { reachOf } from "./subtasks.ts";
import type { Plan } from "./types.ts";

/** A plan as a task file would hold it, for `toNewTasks`. */
export function taskFileOf({ task, flow, files, approval, workflow, options, subtasks }: Plan): {
  task_id: string;
  [key: string]: unknown;
} {
  const id = `plan-${randomUUID().slice(0, 8)}`;
  const whole = { task_id: id, title: task.split("\n")[0]?.slice(0, 120), description: task, flow, approval };
  const runs = subtasks.filter(({ job }) => job);
  if (runs.length === 0) return { ...whole, files: reachOf({ workflow, options }, files), workflow, options };
  const isOrdered = runs.some(({ job }) => job?.workflow !== "refactor");
  const parts: Partial<NewTask>[] = runs.map(({ title, files, job }, index) => ({
    task_id: `${id}-${index + 1}`,
    title,
    flow,
    files: job ? reachOf(job, files) : files,
    depends_on: isOrdered && index > 0 ? [`${id}-${index}`] : [],
    ...job,
  }));
  return { ...whole, subtasks: parts };
}
