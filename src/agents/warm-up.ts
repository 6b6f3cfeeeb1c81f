import { type Judge, openJudge } from "../judge/index.ts";
import { byAdapter } from "../languages/adapter.ts";
import type { ProjectPath } from "../languages/types.ts";
import type { Agent } from "./agent.ts";

/** Starts Bajie's first probes and the test runners, which boot while LangGraph loads. Closing the judge ends them all. */
export function warmUp(master: Agent, files: ProjectPath[], probes: number): Judge {
  const spareProbes = byAdapter(files).flatMap(
    ([adapter]) => adapter.startProbesAhead?.(master.spawn("bajie").job, probes) ?? [],
  );
  const judge = openJudge(master.job, files);
  return { ...judge, close: async () => void (await Promise.all([...spareProbes.map((end) => end()), judge.close()])) };
}
