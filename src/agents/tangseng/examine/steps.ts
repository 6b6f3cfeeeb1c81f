import type { Strength } from "../../../judge/strength/index.ts";
import type { Judgement } from "../../../judge/types.ts";
import { relatedTests, withSameTree } from "../../../languages/across.ts";
import { withoutProbe } from "../../../languages/adapter.ts";
import { readSources } from "../../../languages/source.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import { inSeconds } from "../../../run/duration.ts";
import { defaults } from "../../../run/options.ts";
import type { RunRecord } from "../../../run/record.ts";
import { someOf } from "../../../run/words.ts";
import { bajie, type Trial } from "../../bajie/index.ts";
import { shaseng } from "../../shaseng/index.ts";
import { type Note, reading, readingOriginals, readNote, readNotes, useTool, writeNote } from "../../tools.ts";
import { judgedBy, poolSize } from "../plan.ts";
import { unreadableFiles } from "../validate.ts";
import { blankFindings } from "./blank-findings.ts";
import type { Examination } from "./types.ts";

/** What Tang Seng knows of an examination: names and paths. */
export interface ExaminationState {
  /** By file to search, the project's tests that reach it. */
  targets: Record<ProjectPath, ProjectPath[]>;
  /** The files whose code is as it was, whatever became of their comments and layout. */
  cosmetic: ProjectPath[];
  candidate?: Note<Sources>;
  trial?: Trial;
  judgement?: Note<Judgement>;
  strength?: Note<Strength>;
  record: Note<RunRecord>;
}

/** A gate runs about this many test files: those nearest to each changed file, and never fewer than the least. */
const [gateTestFiles, leastTestFiles]: [number, number] = [8, 2];

/** Without `--budget`, a gate's searches share this long between them. */
const [gateBudgetMs, leastBudgetMs]: [number, number] = [15_000, 3000];

type Update = Promise<Partial<ExaminationState>>;

export async function plan(
  { master, files, change, isGate }: Pick<Examination, "master" | "files" | "change" | "isGate">,
  isQuiet: boolean = false,
): Update {
  const { workspace, events } = master.stage;
  const cosmetic = change
    ? await useTool(master, "same_tree", readingOriginals(master, files), ({ job }) =>
        withSameTree(job, readSources(master.stage.workspace, files), change.candidate),
      )
    : [];
  const targets: ExaminationState["targets"] = {};
  const searched = files.filter((file) => !cosmetic.includes(file));
  const most = isGate ? Math.max(leastTestFiles, Math.ceil(gateTestFiles / searched.length)) : undefined;
  for (const file of searched) {
    targets[file] = await useTool(master, "related_tests", reading(workspace.original), () =>
      relatedTests(workspace, [file], most),
    );
  }
  if (searched.length > 0 && !isQuiet) {
    const work = withoutProbe(searched).length === searched.length ? "compare" : `Bajie ${change ? "attacks" : "pins"}`;
    const message = `Plan: ${work} ${someOf(searched)}, ${judgedBy(workspace, testsOf(targets).length)}.`;
    events.emit({ type: "plan", message, files: searched, estimateSeconds: 2 * searched.length });
  }
  const changed = Object.entries(change?.candidate ?? {}).filter(([file]) => !cosmetic.includes(file));
  return {
    targets,
    cosmetic,
    candidate: change && (await writeNote(master, "candidate", Object.fromEntries(changed))),
  };
}

export async function search(
  { master, judge, options, change, isGate }: Examination,
  { targets, candidate }: ExaminationState,
): Update {
  const files = Object.keys(targets);
  const share = Math.max(leastBudgetMs, gateBudgetMs / Math.ceil(files.length / poolSize));
  const { seed = defaults.seed, budget: budgetMs = Math.min(defaults.budget, isGate ? share : Infinity) } = options;
  // The project's tests run on the original meanwhile. The judge picks up the result.
  if (candidate) void judge.baseline(testsOf(targets), options.testCommand);
  const polish = candidate ? 0 : defaults.pinPolish;
  const newTests = change?.newTests && (await writeNote(master, "new-tests", change.newTests));
  const manner = { renames: change?.renames, mayAdd: change?.renames !== undefined, isGate };
  const card = { manner, files, targets, candidate, newTests, seed, budgetMs, polish, atOnce: poolSize };
  const { status, paths } = await master.call(bajie.examine, card);
  // An original that does not parse is the user's mistake, and no verdict on the change.
  if (status === "failed") await unreadableFiles(master.job, files);
  return { trial: paths };
}

export async function judge(examination: Examination, state: ExaminationState): Update {
  const { master, options, change } = examination;
  const { findings: notes = [], tests = "" } = state.trial ?? {};
  const files = Object.keys(state.targets);
  const candidate = state.candidate ? await readNote(master, state.candidate) : {};
  const added = Object.keys(candidate).filter((file) => !files.includes(file));
  const findings = [...(await readNotes(master, notes)), ...added.map(blankFindings)];
  const byProject = change
    ? { projectTests: testsOf(state.targets), testCommand: options.testCommand, isGate: examination.isGate }
    : { projectTests: [] };
  const judgement = await useTool(master, "judge", [], () =>
    examination.judge.judge({ candidate, findings, testsFolder: tests, ...byProject }),
  );
  const { setAside } = judgement;
  if (setAside.length > 0) await master.call(bajie.publish, { files, findings: notes, setAside });
  return { judgement: await writeNote(master, "judgement", judgement) };
}

export async function seedFaults({ master, options }: Examination, state: ExaminationState): Update {
  // The search stops at the first difference, so its suite was never meant to be complete.
  if (!state.judgement || (await readNote(master, state.judgement)).status === "differs") return {};
  const { measureStrength } = await import("../../../judge/strength/index.ts");
  const files = Object.keys(state.targets);
  const request = {
    original: readSources(master.stage.workspace, files),
    candidate: state.candidate && (await readNote(master, state.candidate)),
    findings: await readNotes(master, state.trial?.findings ?? []),
    seed: options.seed ?? defaults.seed,
  };
  const strength = await useTool(master, "strength", readingOriginals(master, files), ({ job }) =>
    measureStrength(job, request),
  );
  return { strength: await writeNote(master, "strength", strength) };
}

export async function archive(examination: Examination, state: ExaminationState): Update {
  const { master, id, startedAt, began, files, change, options } = examination;
  const { cosmetic, candidate, trial, judgement, strength } = state;
  const card = {
    files,
    run: {
      id,
      startedAt,
      seconds: inSeconds(performance.now() - began),
      seed: options.seed ?? defaults.seed,
    },
    cosmetic,
    doubts: change?.doubts ?? [],
    notes: change?.notes ?? [],
    findings: trial?.findings ?? [],
    candidate,
    judgement,
    strength,
  };
  return { record: (await master.call(shaseng.report, card)).paths.record };
}

function testsOf(targets: ExaminationState["targets"]): ProjectPath[] {
  return [...new Set(Object.values(targets).flat())];
}
