import type { Coverage, Findings } from "../../../explore/types.ts";
import type { ProjectPath } from "../../../languages/types.ts";

export const noCoverage: Coverage = { lines: { reached: 0, total: 0 }, branches: { reached: 0, total: 0 } };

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
