import { interrupt } from "@langchain/langgraph";
import { compare } from "../../../reports/patch.ts";
import { readSource } from "../../languages/source.ts";
import type { Step } from "../../rewrite/types.ts";
import type { Reply, StepQuestion } from "../../run/options.ts";
import { type Note, readNote, writeNote } from "../tools.ts";
import { type Account, replay } from "../wukong/draft.ts";
import { wukong } from "../wukong/index.ts";
import type { Batch, Choices, Run } from "./run.ts";

/** `--interactive`: the user goes through the batches in order, before any is tested. */
export interface ReviewState {
  batches: Batch[];
  review: {
    /** The batch under review. Past the last one, the review is over. */
    index: number;
    /** Its steps, as last planned. Unset when they must be planned again. */
    account?: Note<Account>;
  };
}

type Update = Promise<Partial<ReviewState>>;

const nothingYet: Choices = { taken: [], left: [] };

/** Has Wukong plan the batch without the steps that the user left. */
export async function propose({ master, manifest }: Run, { batches, review: { index } }: ReviewState): Update {
  const { id, files, obstacle, choices = nothingYet } = batches[index] as Batch;
  const { paths } = await master.call(wukong.rewrite, {
    files: obstacle ? [] : files,
    name: `${id}/proposal-${choices.left.length}`,
    attempt: 1,
    rules: manifest.rules,
    only: manifest.options.only,
    excluded: choices.left,
  });
  return { review: { index, account: paths.account } };
}

/** Stops the graph at the first step that the user has not taken, and records the reply. */
export async function ask(run: Run, { batches, review }: ReviewState): Update {
  const { index, account = "" } = review;
  const batch = batches[index] as Batch;
  const { taken = [], left } = batch.choices ?? nothingYet;
  const chosen = (choices: Choices): Batch[] => batches.with(index, { ...batch, choices });
  const { steps } = await readNote<Account>(run.master, account);
  const at = steps.findIndex(({ id }) => !taken.includes(id));
  const step = steps[at];
  if (!step) return { batches: chosen({ taken, left }), review: { index: index + 1 } };

  // An interrupt is saved in the checkpoint, which holds paths and never code.
  const question = await writeNote(run.master, "question", questionOn(run, step, steps.slice(0, at), steps.length));
  const reply = interrupt<Note<StepQuestion>, Reply>(question);
  if (reply === "take") return { batches: chosen({ taken: [...taken, step.id], left }) };
  if (reply === "leave") return { batches: chosen({ taken, left: [...left, step.id] }), review: { index } };
  const over = { index: batches.length };
  if (reply === "take-rest") return { batches: chosen({ left }), review: over };
  const closed = chosen({ taken, left: [...left, step.id] }).map((each) => ({ choices: nothingYet, ...each }));
  return { batches: closed, review: over };
}

function questionOn({ master }: Run, step: Step, earlier: Step[], total: number): StepQuestion {
  const { file, line, scope, rule, why } = step;
  const originals = { [file]: readSource(master.stage.workspace, file) };
  const before = { ...originals, ...replay(originals, earlier) };
  const { hunks } = compare(file, before[file] ?? "", replay(before, [step])[file] ?? "");
  const diff = hunks.flatMap(({ oldStart, lines }) => [
    `@@ line ${oldStart} @@`,
    ...lines.map((each) => each.trimEnd()),
  ]);
  return { file, line, scope, rule, why, diff, position: earlier.length + 1, total };
}
