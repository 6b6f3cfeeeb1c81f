import { defaults } from "../../run/options.ts";
import { bajie, type LearnCard, type Trial } from "../bajie/index.ts";
import { type Measurements, shaseng } from "../shaseng/index.ts";
import type { Announcement } from "../subagent.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import type { Draft } from "../wukong/draft.ts";
import { type RewriteCard, wukong } from "../wukong/index.ts";
import { type Decision, decide, type Standing } from "./decide.ts";
import { describeFailure } from "./failure.ts";
import { examine } from "./rule.ts";
import type { Batch, BatchResult, Ruling, Run } from "./run.ts";

/** What Tang Seng knows of one batch: counters, short summaries and paths. */
export interface BatchState extends Standing {
  batch: Batch;
  excluded: string[];
  draft: Announcement<Draft>;
  lesson: Trial;
  measurements: Note<Measurements>;
  trial: Trial;
  rulings: Note<Ruling>[];
  /** The steps that the last ruling blamed. */
  blamed: string[];
  decision: Decision;
  result: BatchResult;
}

type Update = Promise<Partial<BatchState>>;

export function firstAttempt(batch: Batch): Partial<BatchState> {
  return { batch, attempt: 1, round: 1, gaveUp: false, excluded: [], rulings: [] };
}

export async function rewrite(run: Run, state: BatchState): Update {
  return { draft: await run.master.call(wukong.rewrite, rewriteCard(run, state)) };
}

export async function learn(run: Run, state: BatchState): Update {
  const card = searchCard(run, state, `${state.batch.id}/original`);
  const budgetMs = Math.min(card.budgetMs, defaults.learningBudget);
  return { lesson: (await run.master.call(bajie.learn, { ...card, budgetMs })).paths };
}

export async function measure({ master }: Run, { batch }: BatchState): Update {
  return { measurements: (await master.call(shaseng.measure, { files: batch.files, name: batch.id })).paths.metrics };
}

export async function attack(run: Run, state: BatchState): Update {
  // The project's tests run on the original meanwhile. The judge picks up the result.
  void run.judge.baseline(state.batch.projectTests, run.manifest.options.testCommand);
  const card = { ...searchCard(run, state, draftName(state)), candidate: state.draft.paths.candidate };
  return { trial: (await run.master.call(bajie.attack, card)).paths };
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
  const { lesson, measurements } = state;
  const kept = outcome === "kept" ? note : undefined;
  return { decision, result: { batch, status: decision.status, rulings, kept, lesson, measurements } };
}

/** The next attempt. Wukong gets his last output and the failure. */
export async function steer(run: Run, state: BatchState): Update {
  const next = { attempt: state.attempt + 1, round: 1, excluded: [...state.excluded, ...state.blamed] };
  const failure = describeFailure(await readNote<Ruling>(run.master, state.rulings.at(-1) ?? ""));
  const card = { ...rewriteCard(run, { ...state, ...next }), retry: { previous: state.draft.paths, failure } };
  return { ...next, draft: await run.master.call(wukong.rewrite, card) };
}

/** The same attempt, without the steps at fault. */
export async function prune(run: Run, state: BatchState): Update {
  const round = state.round + 1;
  const draft = await run.master.call(wukong.drop, {
    files: state.batch.files,
    name: draftName({ ...state, round }),
    from: state.draft.paths,
    steps: state.blamed,
    byRules: !run.manifest.options.agentCommand,
  });
  return { round, draft };
}

function rewriteCard({ manifest: { rules, options } }: Run, state: BatchState): RewriteCard {
  const { agentCommand: command, agentTimeout: timeoutMs = defaults.agentTimeout, rules: wishes } = options;
  const { batch, attempt, excluded } = state;
  const outside = command ? { command, timeoutMs, wishes } : undefined;
  return { files: batch.files, name: draftName(state), attempt, rules, excluded, outside };
}

function searchCard({ manifest }: Run, { batch: { files, projectTests } }: BatchState, name: string): LearnCard {
  const { seed = defaults.seed, budget: budgetMs = defaults.budget } = manifest.options;
  return { files, name, projectTests, seed, budgetMs };
}

function draftName({ batch, attempt, round }: BatchState): string {
  return `${batch.id}/${attempt}.${round}`;
}
