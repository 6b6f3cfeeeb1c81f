import type { Agent } from "../../agents/agent.ts";
import { useTool } from "../../agents/tools.ts";
import { firstPatienceSeconds } from "../../judge/baseline.ts";
import { openBench } from "../../judge/bench.ts";
import { passes } from "../../judge/results.ts";
import { adapterOf, byAdapter } from "../../languages/adapter.ts";
import { layoutOf } from "../../languages/layout.ts";
import type { ProjectPath } from "../../languages/types.ts";
import type { Impact } from "./types.ts";

export type Place = [file: ProjectPath, line: number];

/** The lines of these files that the red tests run on the original. It finds what no name leads to, such as a registered handler. */
export function linesRunByRed(master: Agent, files: ProjectPath[], impact: Impact): Promise<Place[]> {
  const written = Object.entries(impact.writtenTests ?? {}).flatMap(([file, text]) => (text ? [[file, text]] : []));
  return useTool(master, "judge", [], async ({ job }) => {
    const places: Place[] = [];
    for (const [adapter, trace] of byAdapter(files).filter(([{ open }]) => open)) {
      const tests = impact.testFiles.filter((file) => adapterOf(file) === adapter && layoutOf(file).isTestCode(file));
      if (tests.length === 0) continue;
      const bench = openBench(job, adapter.openRunner(job));
      try {
        const run = await bench.run({
          suite: { kind: "project", files: tests },
          tests: [],
          candidate: Object.fromEntries(written),
          trace,
          patienceSeconds: firstPatienceSeconds.project,
        });
        const red = [...run.results].filter(([id]) => !passes(run, id));
        places.push(...red.flatMap(([, { arcs = [] }]) => arcs.map(([file, , line]): Place => [file, line])));
      } finally {
        await bench.close();
      }
    }
    return places;
  });
}
