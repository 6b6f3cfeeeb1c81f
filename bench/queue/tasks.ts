import type { NewTask } from "../../src/queue/types.ts";

export function newTask(task_id: string, changes: Partial<NewTask> = {}): NewTask {
  return {
    task_id,
    title: task_id,
    description: "",
    priority: "P2",
    flow: "simple",
    depends_on: [],
    options: {},
    files: [],
    approval: [],
    max_retries: 2,
    time_limit: 600_000,
    ...changes,
  };
}

/** Two thirds depend on earlier ones, and every file is wanted by several. */
export function tangledTasks(amount: number): NewTask[] {
  return Array.from({ length: amount }, (_, index) =>
    newTask(`t${index}`, {
      priority: (["P0", "P1", "P2", "P3"] as const)[(index * 7) % 4],
      depends_on: [index - 23, index - 37].slice(0, index % 3).flatMap((other) => (other < 0 ? [] : [`t${other}`])),
      files: [`m${index % Math.ceil(amount / 5)}.py`],
    }),
  );
}
