import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../src/run/collections.ts";
import { biome, eslint } from "./linters.ts";

export interface Size {
  /** Cognitive complexity above 15, summed over functions, by eslint-plugin-sonarjs. */
  excess: number;
  /** The same by Biome, which counts a nested function's depth too, and no function beyond 255. */
  excessByBiome: number;
  complexity: number;
  lines: number;
}

const THRESHOLD: number = 15;
const BIOME_CEILING: number = 255;

/** Measures sources with rulers that are not xiyou's. */
export function measure(folder: string, sources: string[]): Size {
  const bySonar = sonarScores(folder, sources);
  const excess = (scores: number[]): number => sum(scores, (score) => Math.max(0, score - THRESHOLD));
  return {
    excess: excess(bySonar),
    excessByBiome: excess(biomeScores(folder, sources)),
    complexity: sum(bySonar, Number),
    lines: sum(sources, (file) => readFileSync(join(folder, file), "utf8").trimEnd().split("\n").length),
  };
}

function sonarScores(folder: string, sources: string[]): number[] {
  const { stdout } = eslint({ "sonarjs/cognitive-complexity": ["error", 0] }, ["--format=json", ...sources], folder);
  return (JSON.parse(stdout) as { messages: { message: string }[] }[])
    .flatMap(({ messages }) => messages)
    .map(({ message }) => {
      const score = /Complexity from (\d+)/.exec(message)?.[1];
      // A file that does not parse must not pass for one without complexity.
      if (score === undefined) throw new Error(`${sources.join(", ")} cannot be measured: ${message}`);
      return Number(score);
    });
}

function biomeScores(folder: string, sources: string[]): number[] {
  const rule = { level: "warn", options: { maxAllowedComplexity: THRESHOLD } };
  const { stderr } = biome(
    { preset: "none", complexity: { noExcessiveCognitiveComplexity: rule } },
    ["lint", ...sources],
    folder,
  );
  return [...stderr.matchAll(/Excessive complexity (?:of (\d+) )?detected/g)].map(([, score]) =>
    Number(score ?? BIOME_CEILING),
  );
}
