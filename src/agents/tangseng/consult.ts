import { withoutProbe } from "../../languages/adapter.ts";
import { sortWishes } from "../../rewrite/select-rules.ts";
import { defaults } from "../../run/options.ts";
import { ModelError } from "../models/errors.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import { type ConsultCard, thinkingWukong } from "../wukong/model/index.ts";
import type { Proposal, Unit } from "../wukong/model/types.ts";
import type { BatchState } from "./batch.ts";
import { smallestFailure } from "./failure.ts";
import type { BatchResult, Run } from "./run.ts";
import { type Loss, winnow } from "./winnow.ts";

/** Where the model's work on a batch stands. It begins when the rules' work has been judged. */
export interface Counsel {
  round: number;
  about: "code" | "names" | "nothing";
  retries?: Note<Unit[]>;
  proposals?: Note<Proposal[]>;
}

type Update = Promise<Partial<BatchState>>;

const usualGoals: string[] = ["lower its complexity", "remove duplication", "improve readability"];

/** Has Wukong ask his model. The answers are saved before any is tested, so a resumed run does not pay twice. */
export async function consult({ master, manifest: { options } }: Run, state: BatchState): Update {
  const { batch, result, counsel = { round: 1, about: "code" } } = state;
  const retries = counsel.retries && (await readNote(master, counsel.retries));
  const card: ConsultCard = {
    files: batch.files,
    name: `${batch.id}/model-${counsel.round}`,
    base: result.kept ? (await readNote(master, result.kept)).draft : undefined,
    only: options.only,
    goals: options.rules?.length ? options.rules : usualGoals,
    wishes: sortWishes(options.rules).free,
    about: counsel.about === "names" ? "names" : retries || "code",
  };
  const { paths } = await master.call(thinkingWukong.consult, card).catch((error: unknown) => {
    if (!(error instanceof ModelError)) throw error;
    const way = `What was verified is saved: resume the run in ${master.stage.work.path} with a model that answers.`;
    throw new ModelError(`${error.message}\n${way}`, { cause: error.cause });
  });
  return { counsel: { ...counsel, ...paths } };
}

/** Keeps the proposals that pass, and sends the others back while retries are left. */
export async function weigh(run: Run, state: BatchState): Update {
  const { master, manifest } = run;
  const { round, about, proposals = "" } = state.counsel as Counsel;
  const { maxRetries = defaults.maxRetries, rules } = manifest.options;
  const isMeasured = about === "code" && sortWishes(rules).free.length === 0;
  const answers = await readNote<Proposal[]>(master, proposals);
  const { result, losses } = await winnow(run, state.result, answers, { round, isMeasured });

  const units = losses.flatMap(({ proposal: { unit, output }, ruling }): Unit[] =>
    unit && isMendable(ruling) ? [{ ...unit, retry: { output, failure: smallestFailure(ruling) } }] : [],
  );
  const next = { round: round + 1 };
  const update = { result: { ...result, status: statusAfter(result, losses, round > maxRetries) } };
  if (units.length > 0 && round <= maxRetries) {
    const retries = await writeNote(master, `${result.batch.id}/model-${round}/retries`, units);
    return { ...update, counsel: { ...next, about: "code", retries } };
  }
  const hasHelpers = about === "code" && result.kept && withoutProbe(result.batch.files).length === 0;
  return { ...update, counsel: { ...next, about: hasHelpers ? "names" : "nothing" } };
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
