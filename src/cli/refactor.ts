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
import type { OutputFlags } from "./output.ts";

type Flags = RefactorOptions & ModelOptions & OutputFlags & { model?: string; listRules?: boolean };

export function refactorCommand(program: Command): Command {
  const command = program
    .command("refactor")
    .description("improve source files, and test that they behave as before")
    .usage("[options] <paths...>")
    .argument("[paths...]", "files or folders")
    .option("--rules <rules>", 'rules, families or goals such as "remove duplication", separated by commas', commaList)
    .option("--list-rules", "explain each rule, with a before and after")
    .option("--only <function>", "change only this function or Class.method (repeatable)", repeated)
    .option("--interactive", "take or leave each step")
    .option("--max-retries <n>", "attempts after the first (default: 3)", wholeNumber)
    .option("--budget <time>", "the longest search for a difference, per file (default: 4s to 10s, by size)", duration);
  return withRunFlags(withModelFlags(withAgentFlags(command)).addOption(flowFlag())).action(
    async (paths: string[], flags: Flags) => {
      const [models, { json, listRules, ...options }] = splitModels(flags);
      if (listRules) return (await import("./list-rules.ts")).listRules(options.rules, { json });
      const { refactor } = await import("../../graphs/start.ts");
      await followRun({ json }, (hooks) =>
        refactor({ ...options, paths, cwd: process.cwd() }, { ...hooks, ...models }),
      );
    },
  );
}
