import { adapterOf } from "../languages/adapter.ts";
import type { Pin, Specimen } from "../languages/probing/specimen.ts";
import type { JobContext, Sources } from "../languages/types.ts";
import { groupBy } from "../run/collections.ts";
import { noCoverage, totalCoverage } from "../run/coverage.ts";
import { aspectInWords } from "./evidence/aspects.ts";
import { examplesIn } from "./inputs/examples.ts";
import type { Ground } from "./search/ground.ts";
import { loadLesson, saveLesson } from "./search/lesson.ts";
import { pinsOf } from "./search/pins.ts";
import { lineOf, WHOLE_MODULE } from "./search/public-name.ts";
import { Search } from "./search/search.ts";
import type { AttackRequest, Counterexample, Findings, LearnRequest } from "./types.ts";

/** Finds out what the original does, and writes a suite that pins it. */
export function learn(context: JobContext, request: LearnRequest): Promise<Findings> {
  return explore(context, request, undefined);
}

/** Looks for an input on which the candidate behaves differently, and writes a suite that pins the changed code. */
export function attack(context: JobContext, request: AttackRequest): Promise<Findings> {
  return explore(context, request, request.candidate);
}

async function explore(
  context: JobContext,
  request: LearnRequest & Partial<AttackRequest>,
  candidate: Sources | undefined,
): Promise<Findings> {
  const { file, seed } = request;
  const blank: Findings = {
    file,
    seed,
    doubts: [],
    tests: [],
    testNames: [],
    inputsTried: 0,
    coverage: { original: noCoverage },
    changed: noCoverage,
    gaps: [],
    masked: [],
  };
  const specimen = await adapterOf(file).open?.(context, file, request.projectTests, candidate, request.mayRename);
  if (specimen === undefined) return blank;
  if (typeof specimen === "string") return { ...blank, loadFailure: specimen };
  try {
    const failure = specimen.candidate?.failure;
    const found = failure ? failureToLoad(specimen, file, failure) : await search(specimen, request, context);
    return {
      ...blank,
      ...found,
      doubts: [...(found.doubts ?? []), ...(specimen.doubts ?? [])],
      ranIn: specimen.ranIn?.(),
    };
  } finally {
    // A lesson is for an attack, which need not load the original again.
    await specimen.close(!candidate && request.lessonPath !== undefined && !request.addsToLesson);
  }
}

async function search(
  specimen: Specimen,
  request: LearnRequest & Partial<AttackRequest>,
  { workspace, signal }: JobContext,
): Promise<Partial<Findings>> {
  const { file, budgetMs, lessonPath, newTests = {}, scripts = [] } = request;
  const searching = new Search(specimen, request);
  const { experience, vocabulary } = searching.tools;
  vocabulary.learnExamples(examplesIn(newTests, workspace));
  const known = [...(specimen.newCallsIn?.(newTests) ?? []), ...(specimen.candidate ? loadLesson(lessonPath) : [])];
  for (const script of scripts) known.unshift(...(await specimen.callsIn(script)));
  await searching.run(known, budgetMs, signal);
  const pins = await pinsOf(specimen, searching, request.polish ?? 0);
  if (lessonPath && (!specimen.candidate || request.addsToLesson))
    await saveLesson(
      lessonPath,
      pins.map(({ scenario }) => scenario),
      specimen.candidate ? loadLesson(lessonPath) : [],
    );
  const { files, names } = specimen.writeSuite(pins, experience.stateful, Boolean(request.polish));
  const { grounds, witnesses, focus } = searching;
  const [original, candidate] = grounds.map((ground) => ground.coverage());
  const [counterexample, ...further] = [...witnesses.byName].map(
    ([name, witness], index): Counterexample => ({
      file,
      name,
      line: grounds.map(({ outline }) => lineOf(name, outline)).findLast(Boolean),
      call: specimen.show(witness.scenario),
      aspect:
        witness.scenario[0]?.action.label === "public interface"
          ? "the public interface"
          : aspectInWords(witness.difference?.aspect ?? ""),
      before: witness.difference?.before ?? "",
      after: witness.difference?.after ?? "",
      test: names[index] ?? "",
      through: focus.through(witness),
    }),
  );
  return {
    counterexample,
    ...(request.isGate && { further, changedFunctions: changedFunctions(grounds) }),
    doubts: [...searching.doubts],
    ...(searching.notes.size > 0 && { notes: [...searching.notes] }),
    tests: files,
    testNames: names,
    inputsTried: searching.inputsTried,
    coverage: { original: original ?? noCoverage, candidate },
    changed: totalCoverage(grounds.map((ground) => ground.coverage(ground.counted))),
    // With a difference in hand the search stops early, and what it did not reach says nothing.
    gaps: counterexample && !request.isGate ? [] : grounds.flatMap((ground) => ground.gaps(file)),
    dead: grounds[1]?.dead(file),
    ...(request.mayAdd && { additions: grounds[1]?.additions(file) }),
    masked: [...searching.masked],
    isSteady: searching.masked.size === 0 && witnesses.areSteady,
  };
}

function failureToLoad(specimen: Specimen, file: string, failure: string): Partial<Findings> {
  const scenario = specimen.catalog.checks[0] ?? [];
  const pin: Pin = { scenario, reports: [{ seen: {}, hits: [] }], masks: [], exposes: "termination" };
  const { files, names } = specimen.writeSuite([pin], true);
  const counterexample = {
    file,
    name: WHOLE_MODULE,
    call: specimen.show(scenario),
    aspect: "importing it",
    before: "loads",
    after: failure,
    test: names[0] ?? "",
    through: [],
  };
  return { counterexample, tests: files, testNames: names, inputsTried: 1 };
}

/** A function counts if either version of it holds a change. */
function changedFunctions(grounds: Ground[]): Record<string, number[]> {
  const changed = new Set(grounds.flatMap((ground) => [...ground.scopesOf(ground.required)]));
  const statements = grounds[0]?.outline.statements.filter(({ scope }) => scope && changed.has(scope)) ?? [];
  // A JavaScript function's first line also runs when it is defined.
  const inner = statements.filter(({ signature }) => !signature.startsWith("function "));
  return Object.fromEntries(
    [...groupBy(inner, ({ scope }) => scope)].map(([scope, own]) => [scope, own.map(({ line }) => line)]),
  );
}
