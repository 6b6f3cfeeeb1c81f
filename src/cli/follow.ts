import { setMaxListeners } from "node:events";
import type { GoalRecord } from "../goal/types.ts";
import { UsageError } from "../run/errors.ts";
import type { RunHooks } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";
import { stopSignals } from "../run/signals.ts";
import type { SkillRecord } from "../skills/types.ts";
import { openAsker } from "./ask.ts";
import { type OutputFlags, printResult } from "./output.ts";
import { openProgress } from "./progress.ts";

/** Shows a run's progress on stderr and its result on stdout. */
export async function followRun(
  flags: OutputFlags,
  start: (hooks: RunHooks) => Promise<RunRecord | GoalRecord | SkillRecord>,
): Promise<void> {
  const record = await withProgress(start);
  const style = { color: process.stdout.hasColors?.() ?? false };
  const summary =
    record.workflow === "skill"
      ? (await import("../../reports/skill.ts")).renderSkillSummary(record, style)
      : "agreement" in record
        ? (await import("../../reports/goal/terminal.ts")).renderGoalSummary(record, style)
        : (await import("../../reports/terminal.ts")).renderSummary(record, style);
  printResult(record, summary, flags);
}

/** Shows a run's progress on stderr. The first Ctrl-C stops it in good order. */
export async function withProgress<T>(start: (hooks: RunHooks) => Promise<T>): Promise<T> {
  // LangGraph adds an abort listener at every step of a graph, which Node would report as a leak.
  setMaxListeners(0);
  const progress = await openProgress();
  const controller = new AbortController();
  const stop = (): void => {
    if (controller.signal.aborted) return;
    controller.abort(new UsageError("Interrupted."));
    // npx passes on the Ctrl-C that the terminal has already sent here. Only a later one means "at once".
    setTimeout(release, 1000).unref();
  };
  const release = (): void => {
    for (const signal of stopSignals) process.off(signal, stop);
  };
  for (const signal of stopSignals) process.on(signal, stop);

  const asker = openAsker(controller.signal);
  const ask: RunHooks["ask"] = asker && ((question) => progress.aside(() => asker.ask(question)));
  const approve: RunHooks["approve"] = asker && ((question) => progress.aside(() => asker.approve(question)));
  const answer: RunHooks["answer"] = asker && ((question) => progress.aside(() => asker.answer(question)));
  return start({ signal: controller.signal, onEvent: progress.show, ask, approve, answer }).finally(() => {
    asker?.close();
    progress.close();
    release();
  });
}
