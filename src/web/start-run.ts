import { relative, resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import {
  checked,
  developOptions,
  optimizeOptions,
  refactorOptions,
  skillOptions,
  verifyOptions,
} from "../run/schemas.ts";
import type { StartRun } from "./api.ts";
import type { Job } from "./job.ts";

const goal = { goal: true, editable: true, testCommand: true, flow: true, budget: true, yes: true } as const;

// Each names the options that it passes on, so that a new option of a run is never open to the page by default.
const workflows: Record<StartRun["workflow"], [Job["call"], z.ZodObject]> = {
  refactor: ["refactor", refactorOptions.pick({ paths: true, rules: true, only: true, flow: true, budget: true })],
  verify: ["verify", verifyOptions.pick({ before: true, after: true, budget: true })],
  develop: ["develop", developOptions.pick({ ...goal, keep: true })],
  optimize: ["optimize", optimizeOptions.pick({ ...goal, benchmark: true, target: true, maximize: true })],
  "design-tests": ["runSkill", skillOptions.pick({ inputs: true, goal: true, until: true })],
};

export const startRun = z.looseObject({ workflow: z.enum(Object.keys(workflows) as StartRun["workflow"][]) });

/** The job that a request asks for. */
export function jobFor({ workflow, ...given }: z.output<typeof startRun>, root: string): Job {
  const [call, schema] = workflows[workflow];
  const options = checked(schema, given, workflow);
  const confined = (path: string): string => {
    const absolute = resolve(root, path);
    if (path.includes("\0") || /^\w+:\/\//.test(path) || pathWithin(root, realPath(absolute)) === undefined)
      throw new UsageError(`${path} is outside the project, ${root}.`);
    return relative(root, absolute) || ".";
  };
  for (const key of ["paths", "inputs", "editable", "before", "after"]) {
    const value = options[key] as string | string[] | undefined;
    if (value) options[key] = Array.isArray(value) ? value.map(confined) : confined(value);
  }
  return { call, options: call === "runSkill" ? { ...options, name: workflow } : options };
}
