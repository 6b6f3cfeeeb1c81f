import type { Command } from "commander";
import { type ModelOptions, type RefactorOptions, splitModels } from "../run/options.ts";
import {
  commaList,
  duration,
  flowFlag,
  repeated,
  wholeNumber,
  withAgentFlags,
  withModelFlags,
  withRunFlags,
} from "./flags.ts";
import { followRun } from "./follow.ts";
import { type QueueFlags, withQueueFlag } from "./tasks/shared.ts";

type Flags = RefactorOptions & ModelOptions & QueueFlags & { model?: string; listRules?: boolean; queue?: boolean };

export function refactorCommand(program: Command): Command {
  const command = program
    .command("refactor")
    .description("improve source files, and test that they behave as before")
    .usage("[options] <paths...>")
    .argument("[paths...]", "files or folders")
    .option("--rules <rules>", 'rules, families or goals such as "remove duplication", separated by commas', commaList)
    .option("--list-rules", "explain each rule, with a before and after")
    .option("--only <function>", "change only this function, class or Class.method (repeatable)", repeated)
    .option("--interactive", "show each change, and ask whether to take it")
    .option("--queue", "add a task for each module to the queue, for workers to run")
    .option("--max-retries <n>", "attempts after the first (default: 3)", wholeNumber)
    .option("--budget <time>", "the longest search for a difference, per file (default: 4s to 10s, by size)", duration);
  return withRunFlags(withModelFlags(withAgentFlags(withQueueFlag(command))).addOption(flowFlag())).action(
    async (paths: string[], { queue, ...flags }: Flags) => {
      const [models, { json, listRules, queueUrl, ...options }] = splitModels(flags);
      if (listRules) return (await import("./list-rules.ts")).listRules(options.rules, { json });
      if (queue || queueUrl) return (await import("./tasks/spread.ts")).queueRefactor(paths, flags);
      const { refactor } = await import("../../graphs/start.ts");
      await followRun({ json }, (hooks) =>
        refactor({ ...options, paths, cwd: process.cwd() }, { ...hooks, ...models }),
      );
    },
  );
}
