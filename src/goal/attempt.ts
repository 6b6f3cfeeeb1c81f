import type { Agent } from "../agents/agent.ts";
import { shaseng } from "../agents/shaseng/index.ts";
import type { Note } from "../agents/tools.ts";
import type { ProjectPath } from "../languages/types.ts";
import { inSeconds } from "../run/duration.ts";
import type { Clock } from "./clock.ts";
import type { Changes, GoalAttempt, GoalOptions, Saved } from "./types.ts";

/** An attempt that has been judged, and is not yet on the record. */
export interface Judged extends Pick<GoalAttempt, "number" | "outcome" | "summary" | "version"> {
  /** By the run's clock. */
  began: number;
  files: ProjectPath[];
  changes?: Note<Changes>;
  counterexamples?: GoalAttempt["counterexamples"];
  /** Text by file name, such as `agent.log`. */
  logs: Record<string, string>;
}

/** Has Sha Seng keep the attempt's patch and logs, tells the user, and gives its line of the record. */
export async function closeAttempt(master: Agent, clock: Clock, judged: Judged): Promise<GoalAttempt> {
  const { number, outcome, summary, version, began, files, changes, logs, counterexamples = [] } = judged;
  const { folder } = (await master.call(shaseng.keepAttempt, { files: [], name: number, changes, logs })).paths;
  master.stage.events.emit({ type: "verdict", files, attempt: number, status: outcome, summary });
  const times = { atSeconds: inSeconds(clock()), seconds: inSeconds(clock() - began) };
  return { number, outcome, summary, ...times, version, counterexamples, folder };
}

/** Moves a result's raw output into the work folder. */
export async function saveOutput<Result extends { output: string }>(
  master: Agent,
  name: "baseline" | "final",
  log: string,
  { output, ...result }: Result,
): Promise<Saved<Result>> {
  const { paths } = await master.call(shaseng.keepAttempt, { files: [], name, logs: { [log]: output } });
  return { ...result, log: `${paths.folder}/${log}` };
}

/** How many of the last attempts in a row brought nothing new: the baseline, or a version that was tried before. */
export function staleAttempts(versions: string[], baseline: string): number {
  const lastNew = versions.findLastIndex(
    (version, index) => version !== baseline && versions.indexOf(version) === index,
  );
  return versions.length - 1 - lastNew;
}

/** `--max-retries` counts the attempts after the first. */
export function areRetriesSpent({ maxRetries }: GoalOptions, attempts: number): boolean {
  return maxRetries !== undefined && attempts > maxRetries;
}
