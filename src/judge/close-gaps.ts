import type { Gap, Version } from "../explore/types.ts";
import { readSource } from "../languages/source.ts";
import type { Arc, Suite } from "../languages/test-runner.ts";
import type { Sources } from "../languages/types.ts";
import { sum } from "../run/collections.ts";
import { type Baseline, firstPatienceSeconds } from "./baseline.ts";
import type { Bench } from "./bench.ts";
import { skipAllBut } from "./compare.ts";

const slowSeconds: number = 1;

interface GapRequest {
  suite: Suite;
  candidate: Sources;
  /** Tests that passed on both versions. Lines that only other tests ran show nothing. */
  counted: string[];
  baseline: Baseline;
  gaps: Gap[];
}

/** The gaps that the project's tests leave open too. Tracing slows tests down, so it has runs of its own. */
export async function closeGaps(bench: Bench, request: GapRequest): Promise<Gap[]> {
  const { suite, counted, baseline, gaps } = request;
  if (suite.kind === "opaque") return gaps;
  const secondsOf = (id: string): number => baseline.run.results.get(id)?.seconds ?? 0;
  const slow = counted.filter((id) => secondsOf(id) > slowSeconds);
  if (sum(slow, secondsOf) <= sum(counted, secondsOf) / 2 || slow.length === counted.length)
    return leftOpen(bench, request, baseline.skip);
  // A few tests take most of the time, and the others may be enough.
  const rest = await leftOpen(bench, request, [...baseline.skip, ...slow]);
  return leftOpen(bench, { ...request, gaps: rest }, skipAllBut(baseline, slow));
}

async function leftOpen(bench: Bench, { suite, candidate, counted, gaps }: GapRequest, skip: string[]): Promise<Gap[]> {
  async function closedIn(version: Version): Promise<Gap[]> {
    const own = gaps.filter((gap) => gap.version === version && gap.file in candidate && !gap.isUnseen);
    if (own.length === 0) return [];
    const sources = version === "candidate" ? candidate : {};
    const trace = [...new Set(own.map(({ file }) => file))];
    const patienceSeconds = firstPatienceSeconds.project;
    const { results } = await bench.run({ suite, tests: [], candidate: sources, skip, trace, patienceSeconds });
    const arcs = counted.flatMap((id): Arc[] =>
      results.get(id)?.outcome === "passed" ? (results.get(id)?.arcs ?? []) : [],
    );
    return trace.flatMap((file) => {
      const source = sources[file] ?? readSource(bench.workspace, file);
      const inFile = arcs.filter(([each]) => each === file);
      return own.filter((gap) => gap.file === file && bench.runner.closes(gap, source, inFile));
    });
  }

  const closed = new Set((await Promise.all([closedIn("original"), closedIn("candidate")])).flat());
  return gaps.filter((gap) => !closed.has(gap));
}
