import { availableParallelism } from "node:os";
import { diffArrays } from "diff";
import pLimit from "p-limit";
import type { Findings } from "../../explore/types.ts";
import { pick } from "../../languages/across.ts";
import { byAdapter } from "../../languages/adapter.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { uniqueBy } from "../../run/collections.ts";
import { sha256 } from "../../run/files.ts";
import { firstPatienceSeconds, patienceAfter } from "../baseline.ts";
import { type Bench, openBench } from "../bench.ts";
import { passes } from "../results.ts";
import { type Fault, possibleFaults } from "./faults.ts";

interface StrengthRequest {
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
  const lots = possible
    .map((fault) => ({ fault, lot: sha256(JSON.stringify([seed, fault])) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const drawn = new Set<Seeded>();
  // `a+-b` with its plus swapped does not parse, and any test would catch that.
  for (const { fault } of lots) {
    if (drawn.size < mostFaults && languageOf(fault.file)?.parse(withFault(code, fault)).errors.length === 0)
      drawn.add(fault);
  }
  const chosen = possible.filter((fault) => drawn.has(fault));
  const missed: Seeded[] = [];
  for (const [adapter, files] of byAdapter(Object.keys(code))) {
    const own = <Item extends { file: ProjectPath }>(all: Item[]): Item[] =>
      all.filter(({ file }) => files.includes(file));
    if (own(chosen).length === 0) continue;
    const bench = openBench(context, adapter.openRunner(context));
    missed.push(
      ...(await survivorsAmong(bench, own(chosen), pick(code, files), own(findings)).finally(() => bench.close())),
    );
  }
  const survivors = missed.map(({ file, line, start, end, text }) => ({
    file,
    line,
    was: code[file]?.slice(start, end) ?? "",
    now: text,
  }));
  return { possible: possible.length, seeded: chosen.length, caught: chosen.length - missed.length, survivors };
}

async function survivorsAmong(bench: Bench, faults: Seeded[], code: Sources, findings: Findings[]): Promise<Seeded[]> {
  const tests = uniqueBy(
    findings.flatMap((each) => each.tests),
    ({ path }) => path,
  );
  const trial = { suite: { kind: "generated", files: bench.runner.suitesAmong(tests) } as const, tests };
  if (faults.length === 0 || trial.suite.files.length === 0) return faults;
  const sound = await bench.run({ ...trial, candidate: code, patienceSeconds: firstPatienceSeconds.generated });
  const passing = [...sound.results.keys()].filter((id) => passes(sound, id));
  const patienceSeconds = patienceAfter(sound);
  const inPool = pLimit(availableParallelism());
  const goesUnnoticed = async (fault: Seeded): Promise<boolean> => {
    const candidate = { ...code, [fault.file]: withFault(code, fault) };
    const run = await bench.run({ ...trial, candidate, patienceSeconds });
    return passing.every((id) => passes(run, id));
  };
  const survives = await Promise.all(faults.map((fault) => inPool(goesUnnoticed, fault)));
  return faults.filter((_, index) => survives[index]);
}

function withFault(code: Sources, { file, start, end, text }: Seeded): string {
  const source = code[file] ?? "";
  return source.slice(0, start) + text + source.slice(end);
}

function faultsIn(file: ProjectPath, text: string, earlier: string | undefined): Seeded[] {
  const language = languageOf(file);
  if (!language) return [];
  const lineOf = lineFinder(text);
  const changed = earlier === undefined ? undefined : changedLines(earlier, text);
  return possibleFaults(language.parse(text), language.name)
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
