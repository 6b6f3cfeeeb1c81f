import { gist } from "../judge/results.ts";
import type { FileVerdict, TestFailure } from "../judge/types.ts";
import type { ProjectPath } from "../languages/types.ts";
import type { RunRecord } from "../run/record.ts";
import { count, someOf } from "../run/words.ts";
import { doubt, type Evidence, type Observation } from "./evidence.ts";
import type { Version } from "./git/versions.ts";
import type { Policy } from "./policy.ts";

/** The engine's record, as the gate's evidence. */
export function observe(
  run: RunRecord,
  renames: Record<ProjectPath, ProjectPath>,
  base: Version,
  policy: Policy,
): Evidence {
  const { verdicts = [], failures = [] } = run;
  const failed = failures.filter(({ origin }) => origin === "project").map((each) => failedTest(each, verdicts, base));
  const observations = [
    ...verdicts.flatMap((verdict) => [...differences(verdict), ...doubts(verdict), ...lowCoverage(verdict, policy)]),
    ...failed,
    ...weakTests(run, policy),
  ];
  // Whatever the engine objects to must not get lost for want of a name.
  const has = (rule: Observation["rule"], file?: ProjectPath): boolean =>
    observations.some((each) => each.rule === rule && (file === undefined || each.file === file));
  for (const { file, status } of [...verdicts, { file: undefined, status: run.status }]) {
    const place = file ?? verdicts[0]?.file ?? "";
    if (status === "unverified" && !has("unverified", file)) observations.push(doubt(place, run.summary));
    if (status === "differs" && !has("behaviour-changed", file) && failed.length === 0) {
      observations.push({ rule: "behaviour-changed", level: "error", file: place, message: run.summary });
    }
  }
  const files = verdicts.map(({ file, status, changed }) => ({ path: file, from: renames[file], status, changed }));
  return { files, observations, runs: [run], notes: run.notes };
}

function differences({ file, differences }: FileVerdict): Observation[] {
  return differences.map(({ name, line, call, aspect, before, after }) => ({
    rule: "behaviour-changed",
    level: "error",
    file,
    line,
    scope: name,
    message: `${name && name !== "(module)" ? name : file} behaves differently: the versions differ in ${aspect}.`,
    call: { source: call, before, after },
  }));
}

function doubts({ file, doubts, gaps }: FileVerdict): Observation[] {
  // Code that moved is unreached in its new home, and still counts against the file that it left.
  const places = new Map(gaps.map((gap) => [`${gap.file}:${gap.scope}`, gap]));
  const unreached = [...places.values()].map(({ file: home, scope }): Observation => {
    const own = gaps.filter((gap) => gap.file === home && gap.scope === scope);
    const lines = [...new Set(own.map(({ line, version }) => (version === "candidate" ? `${line}` : `${line} (old)`)))];
    const place = `${lines.length > 1 ? "lines" : "line"} ${someOf(lines, 6)}`;
    return {
      ...doubt(home, `No call or test reached the changed code of ${scope || home} at ${place}.`),
      blames: [file],
      line: own.find(({ version }) => version === "candidate")?.line,
      scope: scope || undefined,
      // What a function does in code that did not run is as intended as the rest of it.
      followsFrom: scope ? [{ file, name: scope }] : undefined,
    };
  });
  return [...doubts.map((each) => doubt(file, each)), ...unreached];
}

function failedTest({ id, message, explainedBy }: TestFailure, verdicts: FileVerdict[], base: Version): Observation {
  const differing = verdicts.filter(({ status }) => status === "differs");
  const blames = (explainedBy?.length ? explainedBy : differing.length > 0 ? differing : verdicts).map(
    ({ file }) => file,
  );
  const [path = ""] = id.split("::");
  return {
    rule: "test-failed",
    level: "error",
    file: base.has(path) ? path : (blames[0] ?? path),
    scope: base.has(path) && id !== path ? id.slice(path.length + 2) : id,
    message: `${id} passes on the base and fails after the change: ${gist(message)}`,
    followsFrom: explainedBy,
    blames,
  };
}

function lowCoverage({ file, changed, gaps }: FileVerdict, { coverage = 0 }: Policy): Observation[] {
  const { reached, total } = changed.lines;
  if (100 * reached >= coverage * total) return [];
  const message = `${reached} of ${count(total, "changed line")} ran, and the policy asks for ${coverage}%.`;
  const line = gaps.find((gap) => gap.file === file && gap.version === "candidate")?.line;
  return [{ rule: "coverage", level: "error", file, line, message }];
}

function weakTests({ strength }: RunRecord, { mutationScore = 0 }: Policy): Observation[] {
  const [first] = strength?.survivors ?? [];
  if (!strength || !first || 100 * strength.caught >= mutationScore * strength.seeded) return [];
  const { file, line, was, now } = first;
  const message = `The generated tests caught ${strength.caught} of ${count(strength.seeded, "fault")} in changed lines, and the policy asks for ${mutationScore}%. They missed \`${now}\` in place of \`${was}\`.`;
  return [{ rule: "mutation-score", level: "error", file, line, message }];
}
