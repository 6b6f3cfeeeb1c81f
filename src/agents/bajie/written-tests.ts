import { readFileSync } from "node:fs";
import { join } from "node:path";
import { aspectInWords } from "../../explore/evidence/aspects.ts";
import type { Trial } from "../../explore/evidence/trials.ts";
import type { Ground } from "../../explore/search/ground.ts";
import { Search } from "../../explore/search/search.ts";
import type { AttackRequest, Counterexample, Findings, Gap } from "../../explore/types.ts";
import { changedCoverage } from "../../judge/verdict.ts";
import { writtenSuiteName } from "../../judge/written-suite.ts";
import { adapterOf } from "../../languages/adapter.ts";
import type { Pin, Specimen } from "../../languages/probing/specimen.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { JobContext } from "../../languages/types.ts";
import { groupBy } from "../../run/collections.ts";
import { type Admitted, admit, type Refused } from "./admit.ts";
import { hiddenStateIn } from "./hidden-state.ts";

/**
 * Adds a model's tests to what the search found. The model gives only the steps. They are played like the search's own,
 * and saved in a suite of their own with what the original did.
 */
export async function withWrittenTests(
  job: JobContext,
  request: AttackRequest,
  found: Findings,
  blocks: string[],
): Promise<{ findings: Findings; refused: Refused[] }> {
  const { file, projectTests, candidate, mayRename } = request;
  const specimen = await adapterOf(file).open?.(job, file, projectTests, candidate, mayRename);
  if (typeof specimen !== "object") return { findings: found, refused: [] };
  try {
    const search = new Search(specimen, request);
    const outcomes = (await admit(specimen, file, blocks)).map((outcome): Admitted | Refused => {
      // A difference that was seen stands, whatever else the test left unseen.
      if (!("trial" in outcome) || outcome.trial.difference) return outcome;
      const state = search.grounds.map((ground) => uncomparedState(job, request, ground, outcome.trial)).find(Boolean);
      return state ? { name: outcome.name, reason: `may change ${state}, which no test can compare` } : outcome;
    });
    const admitted = outcomes.filter((outcome) => "trial" in outcome);
    const refused = outcomes.filter((outcome) => "reason" in outcome);
    return { findings: merged(specimen, search, request, found, admitted), refused };
  } finally {
    await specimen.close();
  }
}

/** State that the calls through changed code may have left. Nothing says that a later call would show it. */
function uncomparedState(job: JobContext, request: AttackRequest, ground: Ground, trial: Trial): string | undefined {
  const played = ground.version === "original" ? trial.before : trial.after;
  const statements = (played?.steps ?? [])
    .filter(({ hits }) => hits.some((point) => ground.isChanged[point]))
    .flatMap(({ hits }) => hits.flatMap((point) => ground.statementAt(point) ?? []));
  for (const [file, own] of groupBy(statements, (statement) => statement.file ?? request.file)) {
    const changed = ground.version === "candidate" ? request.candidate[file] : undefined;
    const text = changed ?? readFileSync(join(job.workspace.original, file), "utf8");
    const language = languageOf(file);
    const name = language && hiddenStateIn(language, text, [...new Set(own.map(({ line }) => line))]);
    if (name) return `\`${name}\``;
  }
  // Python's probe sees what a run changed, by whatever name. JavaScript's flag is about the whole module.
  return played?.stateful && languageOf(request.file)?.name === "python" ? "the module's state" : undefined;
}

function merged(
  specimen: Specimen,
  search: Search,
  request: AttackRequest,
  found: Findings,
  admitted: Admitted[],
): Findings {
  const { file } = request;
  const { focus, grounds } = search;
  const stopped = admitted.filter(({ trial }) => trial.difference?.aspect === "reach");
  const doubts = [
    ...found.doubts,
    ...stopped.map(({ name, trial }) => `In ${name}, only the candidate ${trial.difference?.after}.`),
  ];
  const witness = admitted.find((test) => test.trial.difference && !stopped.includes(test));
  const agreeing = admitted.filter(({ trial }) => !trial.difference && focus.through(trial).length > 0);
  const kept = witness ? [witness] : agreeing;
  if (kept.length === 0) return { ...found, doubts };

  const { files, names } = specimen.writeSuite(kept.map(pinOf), true, true);
  const tests = files.map((each, index) => (index === 0 ? { ...each, path: writtenSuiteName(each.path) } : each));
  const all: Findings = {
    ...found,
    doubts,
    tests: [...found.tests, ...tests.filter(({ path }) => !found.tests.some((each) => each.path === path))],
    testNames: [...found.testNames, ...names],
    inputsTried: found.inputsTried + admitted.length,
  };
  if (witness?.trial.difference) {
    const { step, aspect, before, after } = witness.trial.difference;
    const counterexample: Counterexample = {
      file,
      call: specimen.show(witness.trial.scenario.slice(0, step + 1)),
      aspect: aspectInWords(aspect),
      before,
      after,
      test: names[0] ?? "",
      through: focus.through(witness.trial),
    };
    return { ...all, counterexample, isSteady: false, gaps: [] };
  }

  // A gap does not say which branch of its statement is missing, so these tests alone must take them all.
  const placeOf = ({ file: own, version, line }: Gap): string => `${version} ${own}:${line}`;
  const unreached = (): Set<string> => new Set(grounds.flatMap((ground) => ground.gaps(file)).map(placeOf));
  const required = unreached();
  for (const { trial } of agreeing) focus.credit(trial);
  const left = unreached();
  const gaps = found.gaps.filter((gap) => gap.isUnseen || left.has(placeOf(gap)) || !required.has(placeOf(gap)));
  return { ...all, gaps, changed: changedCoverage([found], gaps) };
}

function pinOf({ steps, trial: { scenario, before, difference } }: Admitted): Pin {
  const length = difference ? difference.step + 1 : scenario.length;
  return {
    scenario: scenario.slice(0, length),
    reports: before.steps.slice(0, length),
    masks: steps.map(({ isSetUp }, index): Pin["masks"][number] =>
      isSetUp && index !== difference?.step ? { result: "all" } : {},
    ),
    exposes: difference?.aspect,
  };
}
