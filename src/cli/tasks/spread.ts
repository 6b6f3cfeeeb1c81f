import { spreadRefactor } from "../../queue/task-file-spread.ts";
import { UsageError } from "../../run/errors.ts";
import type { RefactorOptions } from "../../run/options.ts";
import { enqueue } from "./actions.ts";
import { type QueueFlags, queueUrl, warn } from "./shared.ts";

/** `xiyou refactor --queue`. */
export async function queueRefactor(paths: string[], flags: RefactorOptions & QueueFlags): Promise<void> {
  const { json, queueUrl: _url, flow, rules, maxRetries, budget, seed, testFramework, testCommand, ...rest } = flags;
  const { sandbox, ...others } = rest;
  const [key] = sandbox === false ? ["noSandbox"] : Object.keys(others);
  if (key) {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const isOneRuns = ["only", "interactive", "workDir"].includes(key);
    throw new UsageError(
      `${flag} does not go with --queue. ${isOneRuns ? "Leave one out." : "Give it to xiyou worker."}`,
    );
  }
  const asked = { cwd: process.cwd(), paths, flow, rules, maxRetries, budget, seed, testFramework, testCommand };
  const { root, tasks } = await spreadRefactor(asked, { url: queueUrl(flags), warn });
  await enqueue(tasks, flags, root);
}
