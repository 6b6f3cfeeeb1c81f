import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { NewTask, Queue, TaskStatus } from "../../src/queue/types.ts";

/** Replays the history of a drained queue, and names each promise that it broke. */
export async function audit(queue: Queue, root: string, tasks: NewTask[]): Promise<string[]> {
  const problems: string[] = [];
  const history = await queue.transitions();
  const statuses = new Map<string, TaskStatus>();
  for (const { task_id: id, from, to } of history) {
    const was = statuses.get(id) ?? null;
    if (was !== from) problems.push(`${id} left ${from}, but was ${was}`);
    if (was === "delivered") problems.push(`${id} became ${to} after its delivery`);
    if (to === "running") {
      const { depends_on = [], files = [] } = tasks.find(({ task_id }) => task_id === id) ?? {};
      for (const other of depends_on)
        if (statuses.get(other) !== "delivered") problems.push(`${id} ran before ${other}`);
      for (const other of tasks)
        if (statuses.get(other.task_id) === "running" && other.files.some((file) => files.includes(file)))
          problems.push(`${id} overlapped ${other.task_id}`);
    }
    statuses.set(id, to);
  }
  for (const { task_id: id } of tasks) {
    const { status, reason } = await queue.get(id);
    if (status !== "delivered" || statuses.get(id) !== status) problems.push(`${id} is lost, as ${status}: ${reason}`);
    else if (!(await queue.file(id, "changes.patch"))) problems.push(`${id} has no patch`);
  }
  const lines = readFileSync(join(root, ".xiyou", "tasks.jsonl"), "utf8")
    .trimEnd()
    .split("\n");
  const logged = lines.map((line) => JSON.parse(line)).map(({ queue: _queue, seq: _seq, ...rest }) => rest);
  if (!isDeepStrictEqual(logged, history)) problems.push("tasks.jsonl differs from the database");
  return problems;
}
