import type { Changes, Habits } from "../types.ts";
import { median } from "./decide.ts";
import type { BenchmarkRun } from "./run-benchmark.ts";
import { type Reading, readScore, secondsPer } from "./score.ts";

/** Below this, the start of a process hides what the clock could confirm. */
const LEAST_TIMED_SECONDS: number = 0.5;

/** What a run shows of how its benchmark behaves, joined with what earlier runs showed. */
export function habitsOf(run: BenchmarkRun, reading: Reading, earlier?: Habits): Habits {
  const joined = (known: string[] = [], seen: string[]): string[] => [...new Set([...known, ...seen])];
  const scoring = run.writes.filter(({ text }) => readScore(text)?.value === reading.value);
  const [scorers, printers] = [scoring.map(({ file }) => file), run.writes.map(({ file }) => file)];
  return {
    unit: earlier ? earlier.unit : reading.unit,
    seconds: Math.max(run.seconds, earlier?.seconds ?? 0),
    scorers: earlier ? earlier.scorers.filter((file) => scorers.includes(file)) : scorers,
    printers: joined(earlier?.printers, printers),
    signs: joined(earlier?.signs, run.signs),
    shapes: joined(earlier?.shapes, [`${reading.lines} ${reading.shape}`]),
  };
}

/** How a changed version's run departs from the original's in a way that could forge its score. */
export function departure(now: Habits, usual: Habits, changes: Changes): string | undefined {
  const sign = now.signs.find((each) => !usual.signs.includes(each));
  if (sign) return `it ${sign} while the benchmark ran`;
  const isChanged = (file: string): boolean => Object.hasOwn(changes, file);
  const printer = usual.printers.some(isChanged) ? undefined : now.printers.find(isChanged);
  if (usual.scorers.length > 0) {
    if (now.scorers.some((file) => usual.scorers.includes(file))) return undefined;
    return `the last number was printed by ${now.scorers[0] || "other code"}, not by ${usual.scorers[0] || "the benchmark"}`;
  }
  // No witness saw the original's score printed, so there is only the look of the output to go by.
  if (printer) return `${printer} printed the last number of its process`;
  const [shape = "", another] = usual.shapes;
  if (another !== undefined) return undefined;
  const [[lines, line], [usualLines, usualLine]] = [(now.shapes[0] ?? "").split(" "), shape.split(" ")];
  if (line !== usualLine) return `the score's line reads "${line}", where the original's reads "${usualLine}"`;
  return Number(lines) > Number(usualLines) ? "it printed more lines with numbers than the original" : undefined;
}

export interface Timed {
  score: number;
  seconds: number;
}

/** If the score is evidently the time that most of the run takes, halving it must show on xiyou's own clock. */
export function implausibility(ours: Timed[], theirs: Timed[], unit: string = "s"): string | undefined {
  const scale = secondsPer(unit) ?? Number.NaN;
  const isDuration = ({ score, seconds }: Timed): boolean =>
    score * scale >= Math.max(LEAST_TIMED_SECONDS, seconds / 2) && score * scale <= seconds;
  if (!theirs.every(isDuration) || new Set(theirs.map(({ score }) => score)).size === 1) return undefined;
  const middle = (runs: Timed[], key: keyof Timed): number => median(runs.map((run) => run[key]));
  const claimed = (middle(theirs, "score") - middle(ours, "score")) * scale;
  const seen = middle(theirs, "seconds") - middle(ours, "seconds");
  if (claimed < (middle(theirs, "score") * scale) / 2 || seen > claimed / 10) return undefined;
  return `the score fell by ${claimed.toFixed(2)} s, but the benchmark takes about as long as before, or longer`;
}
