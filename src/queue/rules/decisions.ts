import { UsageError } from "../../run/errors.ts";
import type { Change } from "./change.ts";
import { specOf, type TaskRow, updateRow } from "./rows.ts";
import { stopped, unstarted } from "./standing.ts";

// What a person decides about a task holds for its subtasks too.

export async function retryTask(change: Change, task: TaskRow): Promise<void> {
  const rows = (await family(change, task)).filter(({ status }) => stopped.includes(status));
  if (rows.length === 0) refuse(task, "retried");
  // Subtasks first, so that their parent is not blocked on the way.
  for (const row of rows.reverse()) {
    const next = await change.standing(row);
    await change.move(row, { ...next, reason: `Retried. ${next.reason}`, failures: 0, deaths: 0, orphaned: 0 });
  }
}

export async function cancelTask(change: Change, task: TaskRow): Promise<void> {
  if (task.status === "delivered") refuse(task, "cancelled");
  for (const row of await family(change, task)) {
    if (row.status === "delivered" || row.status === "cancelled") continue;
    await change.move(row, {
      status: "cancelled",
      reason: row === task ? "Cancelled." : `Cancelled with "${task.id}".`,
    });
  }
}

/** It may be given ahead of time. A subtask with a reason of its own still asks. */
export async function approveTask(change: Change, task: TaskRow, by: string): Promise<void> {
  const granted = specOf(task).approval;
  if (granted.length === 0 || !unstarted.includes(task.status)) refuse(task, "approved");
  for (const row of await family(change, task)) {
    const spec = specOf(row);
    const approval = spec.approval.filter((reason) => !granted.includes(reason));
    if (approval.length === spec.approval.length) continue;
    const approvedBy = approval.length === 0 ? by : spec.approvedBy;
    await updateRow(change.sql, row, { spec: JSON.stringify({ ...spec, approval, approvedBy }) });
    if (!unstarted.includes(row.status)) continue;
    const next = await change.standing(row);
    const approved = { ...next, reason: approval.length === 0 ? `Approved by ${by}. ${next.reason}` : next.reason };
    // The log names who approved, even when the status stays.
    if (next.status === row.status) await change.record({ ...row, ...approved, worker: null }, row.status);
    await change.move(row, approved);
  }
}

/** A task and all under it, parents first. */
async function family({ sql }: Change, task: TaskRow): Promise<TaskRow[]> {
  const rows = [task];
  for (const { id, subtasks } of rows) {
    if (subtasks === 0) continue;
    for (const row of await sql.query<TaskRow>("SELECT * FROM queue_tasks WHERE parent = $1 ORDER BY position", [id]))
      rows.push(row);
  }
  return rows;
}

function refuse({ id, status, reason }: TaskRow, verb: string): never {
  throw new UsageError(`"${id}" cannot be ${verb}: its status is ${status}. ${reason}`);
}
