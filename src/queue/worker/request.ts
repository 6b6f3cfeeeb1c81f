import { resolve } from "node:path";
import type * as z from "zod";
import { develop, optimize, refactor, runSkill } from "../../../graphs/start.ts";
import type { GoalRecord } from "../../goal/types.ts";
import { UsageError } from "../../run/errors.ts";
import { pathWithin } from "../../run/files.ts";
import type { RunHooks, RunOptions } from "../../run/options.ts";
import type { RunRecord } from "../../run/record.ts";
import { checked, developOptions, grants, optimizeOptions, refactorOptions, skillOptions } from "../../run/schemas.ts";
import type { SkillRecord } from "../../skills/types.ts";
import type { Task } from "../types.ts";

export type AnyRecord = RunRecord | GoalRecord | SkillRecord;

interface Request {
  options: RunOptions;
  start(hooks: RunHooks): Promise<AnyRecord>;
}

/** The run that a task asks for. `workers` holds the options that are the worker's to give. */
export function requestOf(task: Task, workers: RunOptions & { workDir: string }): Request {
  const door = `Task ${task.task_id}`;
  const taken = ["cwd", "workDir", "interactive", ...Object.keys(grants)].find((name) => name in task.options);
  if (taken) throw new UsageError(`${door}: "${taken}" is not for a task to set.`);
  const { paths, inputs, agreement } = task.options;
  for (const path of [paths, inputs, agreement].flat()) {
    if (typeof path === "string" && pathWithin(workers.cwd, resolve(workers.cwd, path)) === undefined)
      throw new UsageError(`${door}: ${path} is not a path from the project's root.`);
  }

  const request = <Schema extends z.ZodObject>(
    schema: Schema,
    start: (options: z.output<Schema>, hooks: RunHooks) => Promise<AnyRecord>,
    usual: object,
  ): Request => {
    // Durations are parsed once, and a workflow has no use for some of the worker's flags.
    const usable = Object.entries(workers).filter(([name, value]) => name in schema.shape && value !== undefined);
    const options = { ...checked(schema, { ...usual, ...task.options }, door), ...Object.fromEntries(usable) };
    return { options: options as z.output<Schema> & RunOptions, start: (hooks) => start(options, hooks) };
  };
  const { flow, files } = task;
  const goal = task.description || task.title;
  // No one is there to confirm Clarify's proposals.
  const agreed = { flow, goal, yes: true, ...(files.length > 0 && { editable: files }) };
  if (task.workflow === "develop") return request(developOptions, develop, agreed);
  if (task.workflow === "optimize") return request(optimizeOptions, optimize, agreed);
  if (task.workflow === "skill") return request(skillOptions, runSkill, task.options.name ? {} : { goal });
  return request(refactorOptions, refactor, { flow, paths: files });
}
