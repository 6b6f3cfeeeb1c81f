import { type Judge, openJudge } from "../judge/index.ts";
import { adapterOf } from "../languages/adapter.ts";
import type { Agent } from "./agent.ts";

/** Starts Bajie's first probes and the test runner, which boot while LangGraph loads. Closing the judge ends them all. */
export function warmUp(master: Agent, probes: number): Judge {
  const endSpareProbes = adapterOf(master.job.workspace).startProbesAhead?.(master.spawn("bajie").job, probes);
  const judge = openJudge(master.job);
  return { ...judge, close: async () => void (await Promise.all([endSpareProbes?.(), judge.close()])) };
}
