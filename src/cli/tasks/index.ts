import type { Command } from "commander";
import { commaList, wholeNumber } from "../flags.ts";
import { withWorkerFlags, work } from "../worker.ts";
import { withQueueFlag } from "./shared.ts";

const actions = (): Promise<typeof import("./actions.ts")> => import("./actions.ts");

export function tasksCommand(program: Command): Command {
  const tasks = program.command("tasks").description("add tasks to the queue, and follow and steer them");
  const command = (usage: string, description: string): Command =>
    withQueueFlag(tasks.command(usage).description(description));

  command("add <files...>", "add the tasks in JSON or YAML files: all of them, or none").action(
    async (files: string[], flags) => (await actions()).add(files, flags),
  );
  command("list", "list the tasks, and why each one waits")
    .option("--status <statuses>", "only these, separated by commas", commaList)
    .option("--limit <n>", "at most this many", wholeNumber)
    .action(async (flags) => (await actions()).list(flags));
  command("show <id>", "show a task, its history and what to do next").action(async (id: string, flags) =>
    (await actions()).show(id, flags),
  );
  withWorkerFlags(command("run [id]", "run this task, or all that are ready, then stop")).action(
    (id: string | undefined, flags) => work({ ...flags, once: true }, id),
  );
  for (const [verb, description] of [
    ["retry", "queue a task again, with its retries restored"],
    ["cancel", "stop a task, or take it off the queue"],
    ["approve", "let a task that waits for approval run"],
  ] as const)
    command(`${verb} <id...>`, description).action(async (ids: string[], flags) =>
      (await actions()).steer(verb, ids, flags),
    );
  command("log [id]", "print each transition as a line of JSON").action(async (id: string | undefined, flags) =>
    (await actions()).log(id, flags),
  );
  command("fetch <id>", "save a task's patch, result and zip from the queue")
    .option("--out <dir>", "where they go (default: .xiyou/fetched/<id>)")
    .action(async (id: string, flags) => (await actions()).fetchFiles(id, flags));
  command("apply <id>", "write a task's patch to the sources")
    .option("--revert", "take it out of them again")
    .action(async (id: string, flags) => (await actions()).apply(id, flags));

  for (const each of tasks.commands) each.option("--json", "print one JSON object on stdout");
  // `tasks` has a `--json` too, and takes it wherever it stands.
  return tasks.hook("preAction", (_, chosen) => void chosen.setOptionValue("json", tasks.opts().json));
}
