import { defaults, outsideAgentOf } from "../../run/options.ts";
import { bajie, type LearnCard, type Trial } from "../bajie/index.ts";
import { ModelError } from "../models/errors.ts";
import { type Measurements, shaseng } from "../shaseng/index.ts";
import type { Announcement } from "../subagent.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import type { Draft } from "../wukong/draft.ts";
import { type RewriteCard, wukong } from "../wukong/index.ts";
import type { Counsel } from "./consult.ts";
import { type Decision, decide, mostReplans, type Standing } from "./decide.ts";
import { describeFailure } from "./failure.ts";
import { examine } from "./rule.ts";
import { type Batch, type BatchResult, isFullFlow, type Ruling, type Run } from "./run.ts";

/** What Tang Seng knows of one batch: counters, short summaries and paths. */
export interface BatchState extends Standing {
  batch: Batch;
  /** The run's only batch. */
  isAlone: boolean;
  /** The steps that were rejected, and the function that each was in. */
  excluded: string[];
  troubled: string[];
  draft: Announcement<Draft>;
  lesson?: Trial;
  measurements: Note<Measurements>;
  trial: Trial;
  rulings: Note<Ruling>[];
  /** The steps that the last ruling blamed. */
  blamed: string[];
  decision: Decision;
  result: BatchResult;
  counsel?: Counsel;
  /** What the auditor said of the rules' work, each time that he sent it back. */
  objections?: string[];
  /** Once his retries are spent, the only steps that the rules may still make: those that he had nothing against. */
  allowed?: string[];
}

type Update = Promise<Partial<BatchState>>;

export function firstAttempt(batch: Batch, isAlone: boolean): Partial<BatchState> {
  return { batch, isAlone, attempt: 1, round: 1, gaveUp: false, excluded: [], troubled: [], rulings: [] };
}

export async function rewrite(run: Run, state: BatchState): Update {
  return { draft: await run.master.call(wukong.rewrite, rewriteCard(run, state)) };
}

/**
 * Learning fills the wait for Wukong. The rules take no time, so beside them it is only a first look.
 * Among many batches there is no wait to fill, and most may need no test.
 */
export async function learn(run: Run, state: BatchState): Update {
  return state.isAlone ? { lesson: await takeLesson(run, state, hasOnlyRules(run) ? 0 : defaults.learningBudget) } : {};
}

export async function measure({ master }: Run, { batch }: BatchState): Update {
  return { measurements: (await master.call(shaseng.measure, { files: batch.files, name: batch.id })).paths.metrics };
}

export async function attack(run: Run, state: BatchState): Update {
  // The project's tests run on the original meanwhile. The judge picks up the result.
  void run.judge.baseline(state.batch.projectTests, run.manifest.options.testCommand);
  const card = { ...searchCard(run, state, draftName(state)), candidate: state.draft.paths.candidate };
  return { trial: (await resumable(run, run.master.call(bajie.attack, card))).paths };
}

export async function judge(run: Run, state: BatchState): Update {
  const { batch, attempt, draft } = state;
  const { maxRetries = defaults.maxRetries, agentCommand } = run.manifest.options;
  const trial = draft.status === "done" ? state.trial : undefined;
  const ruling: Ruling = { attempt, draft: draft.paths, trial, ...(await examine(run, batch, draft, trial)) };
  const note = await writeNote(run.master, draftName(state), ruling);
  const { outcome, summary, blamed } = ruling;
  run.master.stage.events.emit({ type: "verdict", files: batch.files, attempt, status: outcome, summary });

  const decision = decide(ruling, state, { maxRetries, byRules: !agentCommand });
  const rulings = [...state.rulings, note];
  if (decision.next !== "finish") return { decision, rulings, blamed, gaveUp: decision.gaveUp };
  const { measurements } = state;
  // With no attack to hand over, the lesson's tests are what the user gets.
  const isLessonShort = state.lesson && !state.trial && hasOnlyRules(run);
  const lesson = isLessonShort ? await takeLesson(run, state, defaults.learningBudget) : state.lesson;
  const kept = outcome === "kept" ? note : undefined;
  return { decision, result: { batch, status: decision.status, rulings, kept, lesson, measurements } };
}

/** The next attempt. Wukong gets his last output and the failure. */
export async function steer(run: Run, state: BatchState): Update {
  const next = { attempt: state.attempt + 1, round: 1, ...(await withBlame(run, state)) };
  const failure = describeFailure(await readNote<Ruling>(run.master, state.rulings.at(-1) ?? ""));
  const card = { ...rewriteCard(run, { ...state, ...next }), retry: { previous: state.draft.paths, failure } };
  return { ...next, draft: await run.master.call(wukong.rewrite, card) };
}

/** The same attempt, without the steps at fault. */
export async function prune(run: Run, state: BatchState): Update {
  const round = state.round + 1;
  if (!run.manifest.options.agentCommand && state.round <= mostReplans) {
    const next = { round, ...(await withBlame(run, state)) };
    return { ...next, ...(await rewrite(run, { ...state, ...next })) };
  }
  const draft = await run.master.call(wukong.drop, {
    files: state.batch.files,
    name: draftName({ ...state, round }),
    from: state.draft.paths,
    steps: state.blamed,
    byRules: !run.manifest.options.agentCommand,
  });
  return { round, draft };
}

type ModelTurn = "review" | "consult" | "weigh" | "audit";

/** The models' turns come when the rules have had theirs. Their code is loaded only then. */
export async function withModel(turn: ModelTurn, run: Run, state: BatchState): Update {
  return resumable(run, (await import("./consult.ts"))[turn](run, state));
}

export function afterJudging(run: Run, { decision, batch }: BatchState): Decision["next"] | "audit" | "consult" {
  if (decision.next !== "finish" || !run.manifest.options.hasModel) return decision.next;
  // All that the user asked for is about other files.
  if (batch.wishes && batch.wishes.across.length + batch.wishes.others.length === 0) return "finish";
  return isFullFlow(run) ? "audit" : "consult";
}

export function afterAuditing({ decision }: BatchState): "steer" | "prune" | "review" {
  return decision.next === "finish" ? "review" : decision.next;
}

export function afterWeighing({ counsel }: BatchState): "consult" | "finish" {
  return counsel?.about === "nothing" ? "finish" : "consult";
}

async function takeLesson(run: Run, state: BatchState, mostMs: number): Promise<Trial> {
  const card = searchCard(run, state, `${state.batch.id}/original`);
  return (await run.master.call(bajie.learn, { ...card, budgetMs: Math.min(card.budgetMs, mostMs) })).paths;
}

function hasOnlyRules({ manifest: { options } }: Run): boolean {
  return !options.agentCommand && !options.hasModel;
}

/** Adds the way out to a model's failure. */
function resumable<T>({ master }: Run, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (!(error instanceof ModelError)) throw error;
    const way = `What was verified is saved: resume the run in ${master.stage.work.path} with a model that answers.`;
    throw new ModelError(`${error.message}\n${way}`, { cause: error.cause });
  });
}

async function withBlame({ master }: Run, state: BatchState): Promise<Pick<BatchState, "excluded" | "troubled">> {
  const { steps } = await readNote(master, state.draft.paths.account);
  const scopes = steps.filter(({ id }) => state.blamed.includes(id)).map(({ scope }) => scope);
  return { excluded: [...state.excluded, ...state.blamed], troubled: [...state.troubled, ...scopes] };
}

function rewriteCard({ manifest: { rules, options } }: Run, state: BatchState): RewriteCard {
  const { rules: wishes, only } = options;
  const { batch, attempt, troubled } = state;
  const excluded = [...state.excluded, ...(batch.choices?.left ?? [])];
  // A function may offer dozens of cuts that all fail for one reason, so its second bad step is its last.
  const spared = troubled.filter((scope, index) => troubled.indexOf(scope) < index);
  const outside = outsideAgentOf(options);
  return {
    files: batch.files,
    name: draftName(state),
    attempt,
    rules,
    only,
    excluded,
    spared,
    taken: state.allowed ?? batch.choices?.taken,
    outside: outside && { ...outside, wishes },
  };
}

function searchCard(
  { manifest }: Run,
  { batch: { files, projectTests, budgetMs } }: BatchState,
  name: string,
): LearnCard {
  const { seed = defaults.seed } = manifest.options;
  return { files, name, projectTests, seed, budgetMs };
}

function draftName({ batch, attempt, round }: BatchState): string {
  return `${batch.id}/${attempt}.${round}`;
}
