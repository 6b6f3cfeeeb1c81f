import { randomInt } from "node:crypto";
import type { JobContext, ProjectPath } from "../../languages/types.ts";
import type { Changes, Habits, Measurement, Ruler } from "../types.ts";
import { benchmarkFiles } from "./benchmark-files.ts";
import { type Decision, decide, median, type Pair } from "./decide.ts";
import { departure, habitsOf, implausibility, type Timed } from "./habits.ts";
import { type BenchmarkRun, runBenchmark } from "./run-benchmark.ts";
import { inUnit, readScore } from "./score.ts";
import { suspectChanges } from "./suspect-changes.ts";

export interface MeasureOptions {
  /** The best version so far. Without one, the changes are only measured. */
  rival?: Changes;
  /** In milliseconds since the epoch. */
  deadline: number;
  /** The original's measurement. Without it, the original is run once more to learn its habits. */
  baseline?: Pick<Measurement, "samples" | "habits">;
  /** Files that no run may write. By default, the benchmark's own. */
  locked?: ProjectPath[];
  /** One run, with every check but no comparison. */
  once?: boolean;
}

const SAMPLES_ALONE: number = 5;
const HANG = { graceSeconds: 5, factor: 10 };
const OUTPUT_TAIL: number = 8000;

/** Ends a measurement without a score. */
class Fault extends Error {}
class OutOfTime extends Fault {}

/** Scores a version, and with a rival, takes turns with it until a gain is shown or ruled out. */
export async function measure(
  job: JobContext,
  ruler: Ruler,
  changes: Changes,
  options: MeasureOptions,
): Promise<Measurement> {
  const { rival, deadline, baseline } = options;
  const started = Date.now();
  const locked = options.locked ?? benchmarkFiles(job.workspace, ruler);
  const habits: Habits[] = [...(baseline?.habits ?? [])];
  const [ours, theirs, log]: [Timed[], Timed[], string[]] = [[], [], []];

  async function runPart(index: number, command: string, version: Changes, label: string): Promise<Timed> {
    const usual = habits[index];
    const left = (deadline - Date.now()) / 1000;
    const isOriginal = Object.keys(version).length === 0;
    const patience = usual && !isOriginal ? HANG.graceSeconds + HANG.factor * usual.seconds : Infinity;
    if (left <= 0) throw new OutOfTime();
    const run = await runBenchmark(job, { command, changes: version, locked, limitSeconds: Math.min(left, patience) });
    log.push(`$ ${command}  # ${label}\n${run.stdout.slice(-OUTPUT_TAIL)}${run.stderr.slice(-OUTPUT_TAIL)}`);
    if (run.stoppedBy === "time" && left <= patience) throw new OutOfTime();
    const subject = version === changes ? "The benchmark" : `On the ${label}, the benchmark`;
    if (run.exitCode !== 0) throw new Fault(`${subject} ${failureOf(run)}.`);
    const reading = readScore(run.stdout) ?? readScore(run.stderr);
    if (!reading) throw new Fault(`${subject} printed no number.`);
    if (!Number.isFinite(reading.value)) throw new Fault(`${subject} printed a score that is not a finite number.`);
    if (isOriginal) habits[index] = habitsOf(run, reading, usual);
    else if (usual && version === changes) refuse(departure(habitsOf(run, reading), usual, changes));
    return { score: inUnit(reading, usual?.unit), seconds: run.seconds };
  }

  async function sample(version: Changes, label: string): Promise<Timed> {
    const total = { score: 0, seconds: 0 };
    for (const [index, { command, weight, scale }] of ruler.parts.entries()) {
      const { score, seconds } = await runPart(index, command, version, label);
      total.score += (weight * score) / scale;
      total.seconds += seconds;
    }
    if (!Number.isFinite(total.score)) throw new Fault("The weighted sum is not a finite number.");
    return total;
  }

  async function sampleAlone(): Promise<void> {
    // A slow benchmark must leave the budget to the attempts.
    const enough = started + (deadline - started) / 5;
    while (ours.length < (options.once ? 1 : SAMPLES_ALONE) && (ours.length < 3 || Date.now() < enough)) {
      ours.push(await sample(changes, `sample ${ours.length + 1}`));
    }
  }

  async function beats(best: Changes): Promise<boolean> {
    const sign = ruler.maximize ? -1 : 1;
    const pairs: Pair[] = [];
    let decision: Decision = "undecided";
    while (decision === "undecided") {
      const first = randomInt(2) === 0 ? await sample(best, "best version so far") : undefined;
      const own = await sample(changes, `sample ${ours.length + 1}`);
      const other = first ?? (await sample(best, "best version so far"));
      ours.push(own);
      theirs.push(other);
      pairs.push([sign * own.score, sign * other.score, !first]);
      decision = decide(pairs, baseline?.samples);
    }
    if (decision === "gain" && !ruler.maximize && ruler.parts.length === 1) {
      refuse(implausibility(ours, theirs, habits[0]?.unit));
    }
    return decision === "gain";
  }

  function result(outcome: Partial<Measurement>): Measurement {
    const samples = outcome.fault ? [] : ours.map(({ score }) => score);
    return {
      score: outcome.fault ? null : median(samples),
      samples,
      ...(rival && { rival: theirs.map(({ score }) => score) }),
      isGain: false,
      seconds: (Date.now() - started) / 1000,
      output: log.join("\n"),
      habits,
      ...outcome,
    };
  }

  try {
    const edited = locked.find((file) => Object.hasOwn(changes, file));
    refuse(edited && `it changes ${edited}, which measures`);
    if (habits.length < ruler.parts.length && Object.keys(changes).length > 0) await sample({}, "original");
    const scorers = habits.flatMap((each) => each.scorers);
    refuse(suspectChanges(job.workspace, changes, scorers));
    if (rival && !options.once) return result({ isGain: await beats(rival) });
    await sampleAlone();
    return result({});
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (!(error instanceof OutOfTime)) return result({ fault: error.message });
    if (!rival && ours.length > 0) return result({});
    return result({ fault: "The time ran out during the measurement.", interrupted: true });
  }
}

function refuse(tampering: string | undefined): void {
  if (tampering) throw new Fault(`Tampering: ${tampering}.`);
}

function failureOf({ stoppedBy, exitCode, seconds, stderr }: BenchmarkRun): string {
  if (stoppedBy === "time") return `timed out, and was stopped after ${seconds.toFixed(0)} s`;
  if (stoppedBy && stoppedBy !== "signal") return `went over the sandbox's limit on ${stoppedBy}`;
  const lines = stderr.trim().split("\n");
  const cause = (lines.findLast((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1))?.slice(0, 300);
  return `${stoppedBy ? "crashed" : `exited with ${exitCode}`}${cause ? `: ${cause}` : ""}`;
}
