import type { VNode } from "preact";
import type { Task } from "../../src/queue/types.ts";
import { type Action, api } from "../client.ts";
import { Command } from "../ui/command.tsx";

/** What a person can do with a task in its present status. */
export function TaskCommands({ task, ...rest }: { task: Task; action: Action; onDone(): void }): VNode {
  const { task_id, status } = task;
  const to = (verb: string): { path: string; subject: string } => ({
    path: api("tasks", task_id, verb),
    subject: task_id,
  });
  return (
    <>
      {status === "awaiting-approval" && <Command label="Approve" isPrimary {...to("approve")} {...rest} />}
      {["failed", "needs-human", "cancelled"].includes(status) && <Command label="Retry" {...to("retry")} {...rest} />}
      {!["delivered", "cancelled"].includes(status) && (
        <Command label="Cancel" confirm="Yes, cancel" {...to("cancel")} {...rest} />
      )}
    </>
  );
}
