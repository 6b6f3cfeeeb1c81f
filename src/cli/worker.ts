import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import type { DrainHooks, WorkerSettings } from "../queue/worker/types.ts";
import { splitModels } from "../run/options.ts";
import { duration, withAgentFlags, withModelFlags, withSandboxFlags } from "./flags.ts";
import { type OutputFlags, printable, printResult } from "./output.ts";
import { queueUrl, withQueue, withQueueFlag } from "./tasks/shared.ts";

type WorkerFlags = WorkerSettings & OutputFlags & { queueUrl?: string; once?: boolean; lease?: number };

export function workerCommand(program: Command): Command {
  const runner = new Command("task-runner").copyInheritedSettings(program);
  runner.action(async () => (await import("../queue/worker/take-jobs.ts")).takeJobs());
  const command = program
    .addCommand(runner, { hidden: true })
    .command("worker")
    .description("do the queue's tasks, and wait for more")
    .option("--once", "exit when no task is ready, as for cron");
  return withWorkerFlags(withQueueFlag(command)).action((flags: WorkerFlags) => work(flags));
}

/** The flags that are a worker's to give, and never a task's. */
export function withWorkerFlags(command: Command): Command {
  command
    .option("--lease <time>", "how long a silent worker keeps its task (default: 30s)", leaseTime)
    .option("--python <path>", "the Python interpreter (default: the project's environment, else python3)");
  return withSandboxFlags(withModelFlags(withAgentFlags(command)));
}

/** Works on the queue, or on one task of it, and prints what came of it. */
export async function work(flags: WorkerFlags, only?: string): Promise<void> {
  const { json, once, lease, queueUrl: _url, ...given } = flags;
  // A run's own folder is its copy of the project.
  const settings = { ...given, allowRead: given.allowRead?.map((path) => resolve(path)) };
  const [{ drain }, { withProgress }, { hire }, { EventLog }] = await Promise.all([
    import("../queue/worker/drain.ts"),
    import("./follow.ts"),
    import("../../graphs/hold-open.ts"),
    import("../run/events.ts"),
  ]);
  // A mistake in the worker's flags must not fail every task in the queue.
  const [models, options] = splitModels(settings);
  await hire({ ...options, cwd: process.cwd() }, models, new EventLog());
  if (settings.python)
    await (await import("../languages/python/project/choose-interpreter.ts")).chooseInterpreter(".", settings.python);

  const drained = await withQueue(flags, (queue, root) =>
    withProgress(({ signal, onEvent }) => {
      const say = (message: string): void => onEvent?.({ type: "notice", message });
      const hooks: DrainHooks = {
        signal,
        onClaim: ({ task_id, title }) => say(`${task_id} running: ${title}`),
        onEvent: (_id, event) => onEvent?.(event),
        onEnding: (id, { status, reason }) => say(`${id} ${status}: ${reason}`),
        onWarning: (message) => onEvent?.({ type: "warning", message }),
      };
      return drain(queue, { root, url: queueUrl(flags), once, only, lease, settings }, hooks);
    }),
  );
  printResult(drained, printable(drained.summary), { json });
}

function leaseTime(text: string): number {
  const milliseconds = duration(text);
  if (milliseconds < 100) throw new InvalidArgumentError("Give a lease of at least 100ms, such as 30s.");
  return milliseconds;
}
