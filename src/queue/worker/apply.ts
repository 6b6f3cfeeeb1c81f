import type { Applied } from "../../run/apply.ts";
import { UsageError } from "../../run/errors.ts";
import { count, someOf } from "../../run/words.ts";
import type { Queue } from "../types.ts";
import { Conflict, deliveriesOf, editsToApply, editsToRevert, hashOf, writeEdits } from "./patches.ts";

/** Writes a task's patch to the sources, after those that it depends on, or takes its own out again. Every file is checked first. */
export async function applyTask(
  queue: Queue,
  root: string,
  id: string,
  { revert }: { revert?: boolean } = {},
): Promise<Applied> {
  const task = await queue.get(id);
  if (task.status !== "delivered") throw new UsageError(`Task ${id} is ${task.status}, so it has no patch.`);
  const ancestors = await queue.ancestors(id);
  const own = new Set([id]);
  // A parent's work is that of its subtasks, which were delivered before it.
  const tasks = revert
    ? [...ancestors, task]
        .reverse()
        .filter((each) => (each === task || own.has(each.parent ?? "")) && own.add(each.task_id))
        .reverse()
    : [...ancestors, task];
  const deliveries = await deliveriesOf(queue, tasks);
  try {
    const edits = (revert ? editsToRevert : editsToApply)(root, deliveries);
    await writeEdits(root, edits);
    const files = [...edits.keys()];
    if (files.length === 0) {
      const state = deliveries.length === 0 ? "changed nothing" : `is ${revert ? "not" : "already"} applied`;
      return { status: "unchanged", summary: `Task ${id} ${state}.`, id, files };
    }
    const done = revert ? `Reverted task ${id} in` : `Applied task ${id} to`;
    const judged = new Set(deliveries.flatMap(({ originalHash, resultHash }) => [originalHash, resultHash]));
    const joined = [...edits].flatMap(([file, text]) => (judged.has(hashOf(text)) ? [] : file));
    const caution =
      joined.length > 0
        ? ` No run checked ${someOf(joined)} as it is now, with other changes in it. Check it with: xiyou gate --base HEAD`
        : "";
    return {
      status: "delivered",
      summary: `${done} ${count(files.length, "file")}: ${someOf(files)}.${caution}`,
      id,
      files,
    };
  } catch (error) {
    if (error instanceof Conflict) error.message += " Nothing was written.";
    throw error;
  }
}
