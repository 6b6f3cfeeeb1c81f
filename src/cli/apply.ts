import type { Command } from "commander";
import type { Applied } from "../run/apply.ts";
import { UsageError } from "../run/errors.ts";
import { type OutputFlags, printable, printResult } from "./output.ts";
import { queueUrl, withQueue, withQueueFlag } from "./tasks/shared.ts";

type Flags = OutputFlags & { workDir?: string; revert?: boolean; queueUrl?: string };

export function applyCommand(program: Command): Command {
  const command = program
    .command("apply")
    .description("write a run's or a task's verified changes to the sources")
    .argument("[run]", "its id or work folder, or a task's id (default: the newest refactor, develop or optimize)")
    .option("--work-dir <dir>", "the run's work folder")
    .option("--revert", "take a task's changes out again");
  return withQueueFlag(command).action(async (run: string | undefined, flags: Flags) => {
    const applied = await apply(run ?? flags.workDir, flags);
    printResult(applied, printable(applied.summary), flags);
  });
}

async function apply(run: string | undefined, flags: Flags): Promise<Applied> {
  const [{ applyRun }, { findRun }, { taskNamed }] = await Promise.all([
    import("../run/apply.ts"),
    import("../run/find-run.ts"),
    import("../queue/worker/folder.ts"),
  ]);
  const cwd = process.cwd();
  const id = run && taskNamed(run, cwd, Boolean(queueUrl(flags)));
  if (id) {
    const { applyTask } = await import("../queue/worker/apply.ts");
    return withQueue(flags, (queue, root) => applyTask(queue, root, id, flags));
  }
  if (flags.revert)
    throw new UsageError("--revert takes a task's id. To undo a run, use git apply --reverse on its changes.patch.");
  return applyRun(await findRun({ run, cwd }, "apply"));
}
