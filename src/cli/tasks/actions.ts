import { join, resolve } from "node:path";
import { oneLine } from "../../../reports/text.ts";
import type { NewTask, Task, TaskStatus } from "../../queue/types.ts";
import { UsageError } from "../../run/errors.ts";
import { writeAtomically } from "../../run/files.ts";
import { storedFiles } from "../../run/runs.ts";
import { userName } from "../../run/user-settings.ts";
import { count } from "../../run/words.ts";
import { printable, printResult } from "../output.ts";
import { detailsOf, nextSteps, statuses, tableOf } from "./describe.ts";
import { print, type QueueFlags, queueUrl, warn, withQueue } from "./shared.ts";

export async function add(files: string[], flags: QueueFlags): Promise<void> {
  const { readTaskFiles } = await import("../../queue/task-file.ts");
  await enqueue(await readTaskFiles(files, process.cwd(), { url: queueUrl(flags), warn }), flags);
}

export async function enqueue(fresh: NewTask[], flags: QueueFlags, root?: string): Promise<void> {
  const tasks = await withQueue(flags, (queue) => queue.add(fresh), root);
  const summary = `Added ${count(tasks.length, "task")}.`;
  print({ status: "passed", summary, tasks }, `${summary}\n\n${tableOf(tasks)}`, flags);
}

export async function list(flags: QueueFlags & { status?: string[]; limit?: number }): Promise<void> {
  const unknown = flags.status?.find((status) => !statuses.includes(status as TaskStatus));
  if (unknown) throw new UsageError(`No status is called "${unknown}". Choose from: ${statuses.join(", ")}.`);
  const filter = { status: flags.status as TaskStatus[] | undefined, limit: flags.limit };
  const { tasks, counts } = await withQueue(flags, async (queue) => ({
    tasks: await queue.list(filter),
    counts: await queue.counts(),
  }));
  const totals = statuses.filter((status) => counts[status]).map((status) => `${counts[status]} ${status}`);
  const summary =
    totals.length > 0
      ? `In the queue: ${totals.join(", ")}.`
      : "The queue is empty. Fill it with: xiyou tasks add FILE";
  print({ status: "passed", summary, counts, tasks }, `${summary}\n\n${tableOf(tasks)}`, flags);
}

export function show(id: string, flags: QueueFlags): Promise<void> {
  return withQueue(flags, async (queue) => {
    const task = await queue.get(id);
    const subtasks = (await queue.list()).filter(({ parent }) => parent === task.task_id);
    const transitions = await queue.transitions(id);
    const hasPatch = Boolean((await queue.file(id, "changes.patch"))?.length);
    const next = nextSteps(task, await queue.ancestors(id), subtasks, hasPatch);
    print({ ...task, subtasks, transitions, next }, detailsOf(task, subtasks, transitions, next), flags);
  });
}

export function steer(verb: "retry" | "cancel" | "approve", ids: string[], flags: QueueFlags): Promise<void> {
  return withQueue(flags, async (queue) => {
    // A slip in the last id must not leave the first ones done.
    for (const id of ids) await queue.get(id);
    const tasks: Task[] = [];
    for (const id of new Set(ids))
      tasks.push(await (verb === "approve" ? queue.approve(id, userName()) : queue[verb](id)));
    print(ids.length === 1 ? { ...tasks[0] } : { status: "passed", tasks }, tableOf(tasks), flags);
  });
}

export function log(id: string | undefined, flags: QueueFlags): Promise<void> {
  return withQueue(flags, async (queue) => {
    if (id !== undefined) await queue.get(id);
    const transitions = await queue.transitions(id);
    if (flags.json) return print({ status: "passed", transitions }, "", flags);
    const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    for (const each of transitions)
      process.stdout.write(
        `${JSON.stringify(each).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]|#(?=#\[)/gu, escaped)}\n`,
      );
  });
}

export function fetchFiles(id: string, flags: QueueFlags & { out?: string }): Promise<void> {
  return withQueue(flags, async (queue, root) => {
    const { status } = await queue.get(id);
    const home = join(root, ".xiyou", "fetched");
    const folder = flags.out
      ? resolve(flags.out)
      : join(
          home,
          id.replace(/^\.|[/\\%]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`),
        );
    const files: string[] = [];
    for (const name of storedFiles) {
      const bytes = await queue.file(id, name);
      if (!bytes) continue;
      await writeAtomically(join(folder, name), bytes);
      files.push(join(folder, name));
    }
    if (files.length === 0) throw new UsageError(`Task "${id}" is ${status}, and no run has left files for it.`);
    if (!flags.out) await writeAtomically(join(home, ".gitignore"), "*\n");
    print({ status: "passed", task_id: id, folder, files }, files.map(oneLine).join("\n"), flags);
  });
}

export function apply(id: string, flags: QueueFlags & { revert?: boolean }): Promise<void> {
  return withQueue(flags, async (queue, root) => {
    const { applyTask } = await import("../../queue/worker/apply.ts");
    const applied = await applyTask(queue, root, id, { revert: flags.revert });
    printResult(applied, printable(applied.summary), flags);
  });
}
