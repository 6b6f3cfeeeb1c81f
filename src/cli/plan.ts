import type { Command } from "commander";
import type { Plan } from "../plan/types.ts";
import type { Flow } from "../queue/types.ts";
import { flowFlag } from "./flags.ts";
import { printable } from "./output.ts";
import { print, type QueueFlags, queueUrl, warn, withQueue, withQueueFlag } from "./tasks/shared.ts";

interface PlanFlags extends QueueFlags {
  flow?: Flow;
  yes?: boolean;
}

export function planCommand(program: Command): Command {
  const flow = flowFlag();
  flow.description = "use this flow in place of the recommended one";
  return withQueueFlag(program.command("plan"))
    .description("estimate a task's size and risk, and queue it once you agree")
    .argument("<task...>", "what to do, in English or Chinese")
    .addOption(flow)
    .option("-y, --yes", "queue it without asking")
    .action((words: string[], flags: PlanFlags) => plan(words.join(" "), flags));
}

async function plan(text: string, flags: PlanFlags): Promise<void> {
  const [{ planTask }, { describePlan }, { findRoot }] = await Promise.all([
    import("../plan/index.ts"),
    import("../plan/describe.ts"),
    import("../run/workspace/find-root.ts"),
  ]);
  const root = findRoot(process.cwd());
  const proposed = planTask(text, root, { flow: flags.flow });
  const description = describePlan(proposed);
  const { flow, wasAsked } = flags.yes ? { flow: proposed.flow, wasAsked: false } : await ask(proposed, description);
  const agreed = flow && flow !== proposed.flow ? planTask(text, root, { flow }) : proposed;
  const outcome = flow
    ? await enqueue(agreed, flags)
    : { queued: false, summary: wasAsked ? "Nothing was queued." : "Nothing was queued. To queue it, add --yes." };
  print({ ...agreed, ...outcome }, wasAsked ? outcome.summary : `${description}\n\n${outcome.summary}`, flags);
}

/** No flow comes back if the user declines, or there is no terminal. */
async function ask(proposed: Plan, description: string): Promise<{ flow?: Flow; wasAsked: boolean }> {
  const asker = (await import("./ask.ts")).openAsker(new AbortController().signal);
  if (!asker) return { wasAsked: false };
  const answers: [RegExp, Flow | undefined][] = [
    [/^(y|yes|是|好|确认)$/, proposed.flow],
    [/^(s|simple|simplified)$/, "simple"],
    [/^(f|full)$/, "full"],
    [/^(a|advanced)$/, "advanced"],
    [/^(n|no|q|否|不|取消|)$/, undefined],
  ];
  const text = `Queue it? [y] yes, as ${proposed.flow}  [s] simple  [f] full  [a] advanced  [N] no`;
  process.stderr.write(`${printable(description)}\n`);
  try {
    for (;;) {
      const typed = (await asker.answer({ id: "flow", text })) ?? "";
      const answer = answers.find(([pattern]) => pattern.test(typed.trim().toLowerCase()));
      if (answer) return { flow: answer[1], wasAsked: true };
    }
  } finally {
    asker.close();
  }
}

async function enqueue(agreed: Plan, flags: PlanFlags): Promise<{ queued: true; task_id: string; summary: string }> {
  const [{ taskFileOf }, { toNewTasks }] = await Promise.all([
    import("../plan/task-file.ts"),
    import("../queue/task-file.ts"),
  ]);
  const written = taskFileOf(agreed);
  const { task_id } = written;
  await withQueue(flags, async (queue, root) =>
    queue.add(await toNewTasks([written], root, { url: queueUrl(flags), warn })),
  );
  const next =
    agreed.approval.length > 0 ? `It waits for: xiyou tasks approve ${task_id}` : "Run it with: xiyou worker --once";
  return { queued: true, task_id, summary: `Queued ${task_id} with the ${agreed.flow} flow. ${next}` };
}
