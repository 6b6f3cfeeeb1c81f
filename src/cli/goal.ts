import type { Command } from "commander";
import type { DevelopOptions, OptimizeOptions } from "../goal/types.ts";
import { type ModelOptions, splitModels } from "../run/options.ts";
import {
  anyNumber,
  duration,
  flowFlag,
  repeated,
  wholeNumber,
  withAgentFlags,
  withClarifyFlags,
  withModelFlags,
  withRunFlags,
} from "./flags.ts";
import { followRun } from "./follow.ts";
import type { OutputFlags } from "./output.ts";

export interface ClarifyFlags {
  agreement?: string;
  answer?: Record<string, string>;
  yes?: boolean;
}

type Flags = DevelopOptions & OptimizeOptions & ClarifyFlags & ModelOptions & OutputFlags & { model?: string };

export function developCommand(program: Command): Command {
  const command = program
    .command("develop")
    .description("agree on an acceptance test, then build a feature or fix a bug until it passes")
    .argument("<goal>", "what to build or fix, in quotes")
    .option("--keep <name>", "a function, class or file whose behaviour must stay (repeatable)", repeated)
    .option("--budget <time>", "the longest that the run may take (default: no limit)", duration);
  return asGoal("develop", command);
}

export function optimizeCommand(program: Command): Command {
  const command = program
    .command("optimize")
    .description("agree on a benchmark, then keep each attempt that improves its score")
    .argument("<goal>", "what to improve, in quotes")
    .option("--benchmark <cmd>", "the command that measures: its score is the last number that it prints")
    .option("--target <n>", "stop when the best verified score reaches this", anyNumber)
    .option("--maximize", "a higher score is better")
    .option("--budget <time>", "the longest that the run may take, such as 20m", duration);
  return asGoal("optimize", command);
}

function asGoal(workflow: "develop" | "optimize", command: Command): Command {
  command
    .option("--editable <glob>", "a file, folder or quoted glob that may change (repeatable)", repeated)
    .option("--max-retries <n>", "attempts after the first (default: no limit)", wholeNumber)
    .allowExcessArguments();
  withRunFlags(withModelFlags(withAgentFlags(withClarifyFlags(command))).addOption(flowFlag()));
  return command.action(async (goal: string, flags: Flags) => {
    const [, stray] = command.args;
    if (stray !== undefined)
      command.error(`"${stray}" is one argument too many. Put the goal in quotes, and each glob of --editable too.`);
    const [models, { json, answer: answers, ...options }] = splitModels(flags);
    const start = (await import("../../graphs/start.ts"))[workflow];
    await followRun({ json }, (hooks) =>
      start({ ...options, goal, answers, cwd: process.cwd() }, { ...hooks, ...models }),
    );
  });
}
