import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import { type RunHooks, splitModels } from "../run/options.ts";
import { runOptions } from "../run/schemas.ts";
import { newRunId } from "../run/work-folder.ts";
import { findRoot } from "../run/workspace/index.ts";
import type { Call, ServerOptions } from "./types.ts";

type CommonArguments = z.infer<z.ZodObject<typeof commonInput>>;

export const commonInput = {
  cwd: z.string().optional().describe("The folder that paths lead from. Default: the server's."),
  budget: runOptions.shape.budget.describe('The longest search per file, such as "30s". Default: 10s.'),
  seed: runOptions.shape.seed.describe("Another seed tries other inputs."),
} satisfies z.ZodRawShape;

/** Checks the server's flags once, and returns what turns a tool's arguments into a run's options. */
export function openCalls(flags: ServerOptions): (args: CommonArguments, hooks: RunHooks) => Call {
  const [models, { root: given, agentCommand, agentTimeout, flow, ...shared }] = splitModels(flags);
  const fromServer = (path: string): string => resolve(flags.cwd, path);
  const roots = (given ?? [findRoot(flags.cwd)]).map((root) => folder(realPath(fromServer(root))));
  const home = given?.[0] ? fromServer(given[0]) : flags.cwd;
  const confined = (path: string): string => {
    if (roots.some((root) => pathWithin(root, realPath(path)) !== undefined)) return path;
    throw new UsageError(`${path} is outside ${roots.join(" and ")}. The user can allow it with xiyou mcp --root.`);
  };

  return (args, hooks) => {
    const cwd = folder(confined(resolve(home, args.cwd ?? "")));
    const options: Call["options"] = {
      ...shared,
      cwd,
      seed: args.seed ?? shared.seed,
      budget: args.budget,
      // The flags' paths lead from the server's folder, or a call's `cwd` could point them elsewhere.
      allowRead: shared.allowRead?.map(fromServer),
      python: shared.python?.includes("/") ? fromServer(shared.python) : shared.python,
      workDir: shared.workDir && join(fromServer(shared.workDir), newRunId()),
    };
    return {
      options,
      rewriter: { agentCommand, agentTimeout, flow },
      hooks: { ...hooks, ...models },
      locate: (path) => confined(resolve(cwd, path)),
    };
  };
}

function folder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${path} is not a folder.`);
  return path;
}
