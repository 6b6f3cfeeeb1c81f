import { withoutProbe } from "../../languages/adapter.ts";
import { sortWishes } from "../../rewrite/select-rules.ts";
import { defaults } from "../../run/options.ts";
import { auditor } from "../auditor/index.ts";
import { reviewer } from "../reviewer/index.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import { type ConsultCard, thinkingWukong } from "../wukong/model/index.ts";
import type { Proposal, Unit } from "../wukong/model/types.ts";
import type { BatchState } from "./batch.ts";
import { smallestFailure } from "./failure.ts";
import { type BatchResult, isFullFlow, type Run } from "./run.ts";
import { type Loss, winnow } from "./winnow.ts";

/** Where the model's work on a batch stands. It begins when the rules' work has been judged. */
export interface Counsel {
  round: number;
  about: "code" | "names" | "nothing";
  advice?: Note<Record<string, string>>;
  retries?: Note<Unit[]>;
  proposals?: Note<Proposal[]>;
}

type Update = Promise<Partial<BatchState>>;

const usualGoals: string[] = ["lower its complexity", "remove duplication", "improve readability"];

/** The reviewer reads what Wukong's model is about to get, and writes its instructions. */
export async function review(run: Run, state: BatchState): Update {
  const counsel: Counsel = { round: 1, about: "code" };
  const { advice, summary } = await run.master.call(reviewer.review, await cardFor(run, state, counsel));
  return {
    counsel: { ...counsel, advice: await writeNote(run.master, `${state.batch.id}/advice`, advice) },
    result: withRemark(state.result, summary),
  };
}

/** The auditor reads the rules' work. The rules would only write the same again, so his word on it goes to the user. */
export async function audit({ master, manifest }: Run, { result }: BatchState): Update {
  const { kept } = result.byRules ?? result;
  if (!kept) return {};
  const after = (await readNote(master, kept)).draft.candidate;
  const { summary } = await master.call(auditor.audit, { files: result.batch.files, goals: goalsOf(manifest), after });
  return { result: withRemark(result, `What the rules wrote passed the tests. ${summary}`) };
}

/** Has Wukong ask his model. The answers are saved before any is tested, so a resumed run does not pay twice. */
export async function consult(run: Run, state: BatchState): Update {
  const { counsel = { round: 1, about: "code" } } = state;
  const { paths } = await run.master.call(thinkingWukong.consult, await cardFor(run, state, counsel));
  return { counsel: { ...counsel, ...paths } };
}

async function cardFor(
  { master, manifest }: Run,
  { batch, result }: BatchState,
  counsel: Counsel,
): Promise<ConsultCard> {
  const { options } = manifest;
  const retries = counsel.retries && (await readNote(master, counsel.retries));
  return {
    advice: counsel.advice ? await readNote(master, counsel.advice) : undefined,
    files: batch.files,
    name: `${batch.id}/model-${counsel.round}`,
    base: result.kept ? (await readNote(master, result.kept)).draft : undefined,
    only: options.only,
    goals: goalsOf(manifest),
    wishes: sortWishes(options.rules).free,
    about: counsel.about === "names" ? "names" : retries || "code",
  };
}

/** Keeps the proposals that pass, and sends the others back while retries are left. */
export async function weigh(run: Run, state: BatchState): Update {
  const { master, manifest } = run;
  const { round, about, proposals = "" } = state.counsel as Counsel;
  const { maxRetries = defaults.maxRetries, rules } = manifest.options;
  const isMeasured = about === "code" && sortWishes(rules).free.length === 0;
  const answers = await readNote<Proposal[]>(master, proposals);
  const auditFor = isFullFlow(run) ? goalsOf(manifest) : undefined;
  const { result, losses } = await winnow(run, state.result, answers, { round, isMeasured, auditFor });

  const units = losses.flatMap(({ proposal: { unit, output }, ruling }): Unit[] =>
    unit && isMendable(ruling) ? [{ ...unit, retry: { output, failure: smallestFailure(ruling) } }] : [],
  );
  const next = { round: round + 1 };
  // A prompt that is too long even in its smallest form is not retried, and must not go unmentioned.
  const unanswered = new Set(losses.flatMap(({ proposal: { unit, fault } }) => (!unit && fault ? fault : [])));
  const update = {
    result: { ...[...unanswered].reduce(withRemark, result), status: statusAfter(result, losses, round > maxRetries) },
  };
  if (units.length > 0 && round <= maxRetries) {
    const retries = await writeNote(master, `${result.batch.id}/model-${round}/retries`, units);
    return { ...update, counsel: { ...next, about: "code", retries } };
  }
  const hasHelpers = about === "code" && result.kept && withoutProbe(result.batch.files).length === 0;
  return { ...update, counsel: { ...next, about: hasHelpers ? "names" : "nothing" } };
}

function goalsOf({ options }: Run["manifest"]): string[] {
  return options.rules?.length ? options.rules : usualGoals;
}

function withRemark(result: BatchResult, remark: string): BatchResult {
  return { ...result, remarks: [...(result.remarks ?? []), remark] };
}

/** No answer can make a test reach its code, and one that was merely no better would only be given again. */
function isMendable({ outcome, violations }: Loss["ruling"]): boolean {
  return outcome !== "unverified" && !violations.some(({ name }) => name === "goal" || name === "originals-unchanged");
}

/** With nothing to deliver, work that was called for and failed must not pass for "nothing was worth changing". */
function statusAfter({ kept, status }: BatchResult, losses: Loss[], isLast: boolean): BatchResult["status"] {
  if (kept) return "delivered";
  const needed = losses.filter(({ proposal }) => !proposal.unit?.isSpare);
  if (needed.some(({ proposal, ruling }) => isMendable(ruling) && (isLast || !proposal.unit))) return "needs-human";
  return status === "unchanged" && needed.some(({ ruling }) => ruling.outcome === "unverified") ? "unverified" : status;
}
