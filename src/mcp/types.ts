import type * as z from "zod";
import type { GateRecord } from "../gate/types.ts";
import type { ModelOptions, RefactorOptions, RunHooks, RunOptions } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";

/** The server's own flags. Only these can widen the sandbox, or name a model or a program to run. */
export interface ServerOptions
  extends RunOptions,
    ModelOptions,
    Pick<RefactorOptions, "agentCommand" | "agentTimeout" | "flow"> {
  model?: string;
  root?: string[];
}

export interface Call {
  /** What the server gives every run, with this call's folder and budget. */
  options: RunOptions & { budget?: number };
  /** Who rewrites. Only a refactor has a use for it. */
  rewriter: Pick<RefactorOptions, "agentCommand" | "agentTimeout" | "flow">;
  hooks: RunHooks;
  /** The absolute form of a path argument. Refuses one outside the server's roots. */
  locate(path: string): string;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Shape;
  run(args: z.infer<z.ZodObject<Shape>>, call: Call): Promise<RunRecord | GateRecord>;
}
