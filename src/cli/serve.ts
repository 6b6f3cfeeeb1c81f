import { type Command, Option } from "commander";
import { stopSignals } from "../run/signals.ts";
import type { ServeOptions } from "../web/server.ts";
import { wholeNumber, withAgentFlags, withModelFlags, withSandboxFlags } from "./flags.ts";
import type { OutputFlags } from "./output.ts";
import { queueUrl, withQueueFlag } from "./tasks/shared.ts";

type Flags = ServeOptions & OutputFlags & { job?: boolean };

export function serveCommand(program: Command): Command {
  const command = program
    .command("serve")
    .description("watch and start runs and tasks on a local web page")
    .option("--port <n>", "the port on 127.0.0.1; 0 for any that is free", wholeNumber, 0)
    .option("--python <path>", "the Python interpreter (default: the project's environment, else python3)")
    .addOption(new Option("--job").hideHelp());
  withQueueFlag(withSandboxFlags(withModelFlags(withAgentFlags(command))));
  return command.action(async ({ json, job, ...flags }: Flags) => {
    if (job) return (await import("../web/job-process.ts")).runJob();
    const { serve } = await import("../web/server.ts");
    const { close, ...address } = await serve({ ...flags, queueUrl: queueUrl(flags), cwd: process.cwd() });
    const stopped = new Promise((stop) => {
      for (const signal of stopSignals) process.on(signal, stop);
    });
    process.stdout.write(json ? `${JSON.stringify(address)}\n` : `Open ${address.url}\nCtrl-C stops the server.\n`);
    await stopped;
    await close();
  });
}
