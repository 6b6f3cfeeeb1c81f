import { count } from "../../run/words.ts";
import type { TaskStatus } from "../types.ts";
import { specOf, type TaskRow } from "./rows.ts";

export type Standing = Pick<TaskRow, "status" | "reason" | "cause">;

/** These need a person before they run again. */
export const stopped: TaskStatus[] = ["failed", "needs-human", "cancelled"];
export const unstarted: TaskStatus[] = ["waiting", "awaiting-approval", "ready", "blocked"];

/** Where a task that has not started stands, given the one that hinders it most among those it needs. */
export function standing(row: TaskRow, worst: TaskRow | undefined): Standing {
  const { approval, workflow } = specOf(row);
  const plain = (status: TaskStatus, reason: string): Standing => ({ status, reason, cause: null });
  if (worst && hindrance(worst.status) === 2) {
    const what =
      worst.status === "failed" ? "failed" : worst.status === "cancelled" ? "was cancelled" : "needs a human";
    const cause = worst.cause ?? `"${worst.id}", which ${what}`;
    return { status: "blocked", reason: `Blocked by ${cause}${worst.cause ? `, through "${worst.id}"` : ""}.`, cause };
  }
  const isWaiting = worst !== undefined && worst.status !== "delivered";
  // A parent asks at once: its subtasks wait for the answer.
  if (approval.length > 0 && (!isWaiting || row.subtasks > 0))
    return plain("awaiting-approval", `Needs approval: ${approval.join("; ")}`);
  if (isWaiting) return plain("waiting", `Waits for "${worst.id}".`);
  if (row.subtasks > 0 && !workflow) return plain("delivered", `${count(row.subtasks, "subtask")} delivered.`);
  return plain("ready", "Ready for a worker.");
}

/** What a task's status means to those that need it: 0 lets them start, 1 makes them wait, 2 blocks them. */
export function hindrance(status: TaskStatus): 0 | 1 | 2 {
  if (status === "delivered") return 0;
  return status === "blocked" || stopped.includes(status) ? 2 : 1;
}
