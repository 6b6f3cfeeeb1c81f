import { type Judge, openJudge } from "../judge/index.ts";
import { startProbesAhead } from "../languages/python/probing/process.ts";
import type { Agent } from "./agent.ts";

/** Starts Bajie's first probes and the test runner, which boot while LangGraph loads. Closing the judge ends them all. */
export function warmUp(master: Agent, probes: number): Judge {
  const endSpareProbes = startProbesAhead(master.spawn("bajie").job, probes);
  const judge = openJudge(master.job);
  return { ...judge, close: async () => void (await Promise.all([endSpareProbes(), judge.close()])) };
}
