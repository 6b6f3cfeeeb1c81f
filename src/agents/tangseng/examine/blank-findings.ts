import type { Findings } from "../../../explore/types.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { noCoverage } from "../../../run/coverage.ts";

/** An added module has no earlier behaviour to keep, so there is nothing to find in it. */
export function blankFindings(file: ProjectPath): Findings {
  const coverage = { original: noCoverage };
  return {
    file,
    seed: 0,
    doubts: [],
    tests: [],
    testNames: [],
    inputsTried: 0,
    coverage,
    changed: noCoverage,
    gaps: [],
    masked: [],
  };
}
