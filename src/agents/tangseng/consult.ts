import { withoutProbe } from "../../languages/adapter.ts";
import { sortWishes } from "../../rewrite/select-rules.ts";
import { defaults } from "../../run/options.ts";
import { wordsIn } from "../../run/words.ts";
import { auditor } from "../auditor/index.ts";
import { reviewer } from "../reviewer/index.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import { type ConsultCard, thinkingWukong } from "../wukong/model/index.ts";
import type { Proposal, Unit } from "../wukong/model/types.ts";
import type { BatchState } from "./batch.ts";
import { smallestFailure } from "./failure.ts";
import { type Batch, type BatchResult, isFullFlow, type Ruling, type Run } from "./run.ts";
import { type Loss, winnow } from "./winnow.ts";

/** Where the model's work on a batch stands. It begins when the rules' work has been judged. */
export interface Counsel {
  round: number;
  about: "across" | "code" | "names" | "nothing";
  advice?: Note<Record<string, string>>;
  retries?: Note<Unit[]>;
  proposals?: Note<Proposal[]>;
}

type Update = Promise<Partial<BatchState>>;

const usualGoals: string[] = ["lower its complexity", "remove duplication", "improve readability"];

/** The reviewer reads what Wukong's model is about to get, and writes its instructions. */
export async function review(run: Run, state: BatchState): Update {
  const counsel = firstCounsel(state);
  const { advice, summary } = await run.master.call(reviewer.review, await cardFor(run, state, counsel));
  return {
    counsel: { ...counsel, advice: await writeNote(run.master, `${state.batch.id}/advice`, advice) },
    result: withRemark(state.result, summary),
  };
}

/** The auditor reads the rules' work once it has passed the tests, and may send steps back. He can only take away. */
export async function audit({ master, manifest }: Run, state: BatchState): Update {
  const { batch, attempt, result, objections = [], allowed } = state;
  const noted = objections.reduce(withRemark, result);
  if (!result.kept || allowed) return { result: noted };
  const ruling = await readNote(master, result.kept);
  const goals = goalsOf(batch.wishes?.others ?? manifest.options.rules);
  const found = await master.call(auditor.audit, { files: batch.files, goals, after: ruling.draft.candidate });
  const remark = `What the rules wrote passed the tests. ${found.summary}`;
  if (found.verdict !== "revise") return { result: withRemark(noted, remark) };

  const { steps } = await readNote(master, ruling.draft.account);
  const said = wordsIn(found.reason);
  const named = steps.filter(({ scope, touches }) =>
    [scope, ...touches].some((name) => said.has(name.replace(/.*[.#]/, ""))),
  );
  const blamed = (named.length > 0 ? named : steps).map(({ id }) => id);
  const sentBack: Ruling = { ...ruling, outcome: "invalid", summary: found.summary, blamed };
  const rulings = [...state.rulings, await writeNote(master, `${batch.id}/audit-${attempt}`, sentBack)];
  master.stage.events.emit({ type: "verdict", files: batch.files, attempt, status: "invalid", summary: found.summary });
  const update = {
    rulings,
    blamed,
    objections: [...objections, remark],
    result: { ...result, status: "needs-human" as const, kept: undefined, rulings },
  };
  if (attempt <= (manifest.options.maxRetries ?? defaults.maxRetries))
    return { ...update, decision: { next: "steer", gaveUp: false } };
  const rest = steps.flatMap(({ id }) => (blamed.includes(id) ? [] : id));
  return { ...update, allowed: rest, decision: { next: "prune", gaveUp: false } };
}

/** Has Wukong ask his model. The answers are saved before any is tested, so a resumed run does not pay twice. */
export async function consult(run: Run, state: BatchState): Update {
  const { counsel = firstCounsel(state) } = state;
  const { paths } = await run.master.call(thinkingWukong.consult, await cardFor(run, state, counsel));
  return { counsel: { ...counsel, ...paths } };
}

async function cardFor(
  run: Run,
  { batch, result, objections = [] }: BatchState,
  counsel: Counsel,
): Promise<ConsultCard> {
  const { master, manifest } = run;
  const asked = askedOf(run, batch, counsel.about);
  const retries = counsel.retries && (await readNote(master, counsel.retries));
  return {
    advice: counsel.advice ? await readNote(master, counsel.advice) : undefined,
    files: batch.files,
    name: `${batch.id}/model-${counsel.round}`,
    base: result.kept ? (await readNote(master, result.kept)).draft : undefined,
    only: manifest.options.only,
    goals: goalsOf(asked),
    wishes: sortWishes(asked).free,
    isSweep: counsel.about === "across",
    objection: objections.at(-1),
    about: counsel.about === "names" ? "names" : retries || "code",
  };
}

/** Keeps the proposals that pass, and sends the others back while retries are left. */
export async function weigh(run: Run, state: BatchState): Update {
  const { master, manifest } = run;
  const { round, about, proposals = "" } = state.counsel as Counsel;
  const { maxRetries = defaults.maxRetries } = manifest.options;
  const asked = askedOf(run, state.batch, about);
  const isMeasured = about === "code" && sortWishes(asked).free.length === 0;
  const all = await readNote<Proposal[]>(master, proposals);
  const answers = all.filter(({ overflow }) => !overflow);
  const auditFor = isFullFlow(run) ? goalsOf(asked) : undefined;
  const { result, losses } = await winnow(run, state.result, answers, { round, isMeasured, auditFor });

  const hasRetry = (unit?: Unit): unit is Unit => unit !== undefined && (unit.retries ?? 0) < maxRetries;
  const again = losses.flatMap(({ proposal: { unit, output }, ruling }): Unit[] =>
    hasRetry(unit) && isMendable(ruling)
      ? [{ ...unit, retries: (unit.retries ?? 0) + 1, retry: { output, failure: smallestFailure(ruling) } }]
      : [],
  );
  const units = [...again, ...all.flatMap(({ unit, overflow }) => (overflow && unit) || [])];
  const next = { round: round + 1 };
  const update = { result: { ...result, status: statusAfter(result, losses, hasRetry) } };
  if (units.length > 0) {
    const retries = await writeNote(master, `${result.batch.id}/model-${round}/retries`, units);
    return { ...update, counsel: { ...next, about, retries } };
  }
  if (about === "across")
    return { ...update, counsel: { ...next, about: state.batch.wishes?.others.length ? "code" : "nothing" } };
  const hasHelpers = about === "code" && result.kept && withoutProbe(result.batch.files).length === 0;
  return { ...update, counsel: { ...next, about: hasHelpers ? "names" : "nothing" } };
}

function firstCounsel({ batch }: BatchState): Counsel {
  return { round: 1, about: batch.wishes?.across.length ? "across" : "code" };
}

/** The user's words for this part of the work. */
function askedOf({ manifest }: Run, { wishes }: Batch, about: Counsel["about"]): string[] | undefined {
  return wishes?.[about === "across" ? "across" : "others"] ?? manifest.options.rules;
}

function goalsOf(asked?: string[]): string[] {
  return asked?.length ? asked : usualGoals;
}

function withRemark(result: BatchResult, remark: string): BatchResult {
  return { ...result, remarks: [...(result.remarks ?? []), remark] };
}

/** No answer can make a test reach its code, and one that was merely no better would only be given again. */
function isMendable({ outcome, violations }: Loss["ruling"]): boolean {
  return outcome !== "unverified" && !violations.some(({ name }) => name === "goal" || name === "originals-unchanged");
}

/** With nothing to deliver, work that was called for and failed must not pass for "nothing was worth changing". */
function statusAfter(
  { kept, status }: BatchResult,
  losses: Loss[],
  hasRetry: (unit?: Unit) => boolean,
): BatchResult["status"] {
  if (kept) return "delivered";
  const needed = losses.filter(({ proposal }) => !proposal.unit?.isSpare);
  if (needed.some(({ proposal, ruling }) => isMendable(ruling) && !hasRetry(proposal.unit))) return "needs-human";
  return status === "unchanged" && needed.some(({ ruling }) => ruling.outcome === "unverified") ? "unverified" : status;
}
