import { availableParallelism } from "node:os";
import { diffArrays } from "diff";
import pLimit from "p-limit";
import type { Findings } from "../../explore/types.ts";
import { parse } from "../../languages/python/syntax/parse.ts";
import { openPythonRunner } from "../../languages/python/testing/index.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { sha256 } from "../../run/files.ts";
import { firstPatienceSeconds, leastPatienceSeconds } from "../baseline.ts";
import { type Bench, openBench } from "../bench.ts";
import { passes } from "../results.ts";
import { type Fault, possibleFaults } from "./faults.ts";

export interface StrengthRequest {
  /** The files to seed faults into. */
  original: Sources;
  /** With one, faults go into its changed lines. Without, into every line of the original. */
  candidate?: Sources;
  findings: Findings[];
  seed: number;
}

export interface Strength {
  /** How many faults there were to choose from. */
  possible: number;
  seeded: number;
  caught: number;
  survivors: { file: ProjectPath; line: number; was: string; now: string }[];
}

interface Seeded extends Fault {
  file: ProjectPath;
  line: number;
}

const mostFaults: number = 50;

/** Runs the saved suites on the code with one fault at a time. A fault is caught when a passing test stops passing. */
export async function measureStrength(context: JobContext, request: StrengthRequest): Promise<Strength> {
  const { original, candidate, findings, seed } = request;
  const code = { ...original, ...candidate };
  const possible = findings
    .filter(({ loadFailure }) => !loadFailure)
    .flatMap(({ file }) => faultsIn(file, code[file] ?? "", candidate && original[file]));
  const drawn = new Set(
    possible
      .map((fault) => ({ fault, lot: sha256(JSON.stringify([seed, fault])) }))
      .sort((a, b) => (a.lot < b.lot ? -1 : 1))
      .slice(0, mostFaults)
      .map(({ fault }) => fault),
  );
  const chosen = possible.filter((fault) => drawn.has(fault));
  const bench = openBench(context, openPythonRunner(context));
  const missed = await survivorsAmong(bench, chosen, code, findings).finally(() => bench.close());
  const survivors = missed.map(({ file, line, start, end, text }) => ({
    file,
    line,
    was: code[file]?.slice(start, end) ?? "",
    now: text,
  }));
  return { possible: possible.length, seeded: chosen.length, caught: chosen.length - missed.length, survivors };
}

async function survivorsAmong(bench: Bench, faults: Seeded[], code: Sources, findings: Findings[]): Promise<Seeded[]> {
  const tests = [...new Map(findings.flatMap((each) => each.tests).map((file) => [file.path, file])).values()];
  const trial = { suite: { kind: "generated", files: bench.runner.suitesAmong(tests) } as const, tests };
  if (faults.length === 0 || trial.suite.files.length === 0) return faults;
  const sound = await bench.run({ ...trial, candidate: code, patienceSeconds: firstPatienceSeconds.generated });
  const passing = [...sound.results.keys()].filter((id) => passes(sound, id));
  const patienceSeconds = leastPatienceSeconds + 10 * sound.slowestSeconds;
  const inPool = pLimit(availableParallelism());
  const goesUnnoticed = async ({ file, start, end, text }: Seeded): Promise<boolean> => {
    const source = code[file] ?? "";
    const candidate = { ...code, [file]: source.slice(0, start) + text + source.slice(end) };
    const run = await bench.run({ ...trial, candidate, patienceSeconds });
    return passing.every((id) => passes(run, id));
  };
  const survives = await Promise.all(faults.map((fault) => inPool(goesUnnoticed, fault)));
  return faults.filter((_, index) => survives[index]);
}

function faultsIn(file: ProjectPath, text: string, earlier: string | undefined): Seeded[] {
  const lineOf = lineFinder(text);
  const changed = earlier === undefined ? undefined : changedLines(earlier, text);
  return possibleFaults(parse(text))
    .map((fault) => ({ ...fault, file, line: lineOf(fault.start) }))
    .filter(({ line }) => !changed || changed.has(line));
}

function changedLines(before: string, after: string): Set<number> {
  const changed = new Set<number>();
  let line = 1;
  for (const { added, removed, count } of diffArrays(before.split(/\r\n?|\n/), after.split(/\r\n?|\n/))) {
    if (added) for (let offset = 0; offset < count; offset++) changed.add(line + offset);
    if (!removed) line += count;
  }
  return changed;
}
