import pLimit from "p-limit";
import { isSecretFile } from "../../../../sandbox/secrets.ts";
import { lineFinder } from "../../../languages/syntax/lines.ts";
import { functionsIn } from "../../../languages/syntax/walk.ts";
import { languageOf } from "../../../languages/syntax-of.ts";
import type { Sources } from "../../../languages/types.ts";
import { applyEdits, growth, shifted } from "../../../rewrite/edits.ts";
import { leftovers } from "../../../rewrite/leftovers.ts";
import { relocated } from "../../../rewrite/parts/part.ts";
import type { Edit, Step } from "../../../rewrite/types.ts";
import { sum } from "../../../run/collections.ts";
import { count, someOf } from "../../../run/words.ts";
import type { Agent } from "../../agent.ts";
import { ModelError, PromptTooLong } from "../../models/errors.ts";
import { vaultOf } from "../../models/vault.ts";
import { type Announcement, subagent, type TaskCard } from "../../subagent.ts";
import { type Note, readNote, readOriginals, writeNote } from "../../tools.ts";
import { announceDraft, type Draft } from "../draft.ts";
import { extractedHelpers, proposeNames } from "./names.ts";
import { type Brief, propose } from "./propose.ts";
import type { Proposal, Unit } from "./types.ts";
import { chooseUnits } from "./units.ts";

interface ModelCard extends TaskCard {
  name: string;
  /** The verified draft to build on, if there is one. */
  base?: Draft;
  only?: string[];
}

export interface ConsultCard extends ModelCard {
  goals: string[];
  /** Those of the goals that are free text. */
  wishes: string[];
  /** They are met as a whole, across the files. */
  isSweep?: boolean;
  /** The first round, a round of retries, or the last one, for the names of extracted functions. */
  about: "code" | Unit[] | "names";
  /** By unit, the reviewer's instructions for the first round. */
  advice?: Record<string, string>;
  /** Why the auditor sent the rules' work back. */
  objection?: string;
}

interface AssembleCard extends ModelCard {
  proposals: Proposal[];
}

/** Wukong, with a model for a mind. */
export const thinkingWukong = subagent("wukong", { consult, assemble });

const callsAtOnce: number = 4;
export const mostUnits: number = 40;

async function consult(card: ConsultCard, agent: Agent): Promise<Announcement<{ proposals: Note<Proposal[]> }>> {
  const { files, about, goals } = card;
  const { stage } = agent;
  const model = stage.models?.wukong;
  if (!model) throw new ModelError("This run needs the model that it began with.");
  const { originals, texts, steps } = await readBase(agent, card);
  // A key that is named at the top of a file may turn up bare in a failing case.
  for (const text of Object.values(originals)) vaultOf(stage).hide(text);
  const brief: Brief = { agent, model, texts, goals };

  let jobs: (() => Promise<Proposal[]>)[];
  if (about === "names") {
    jobs = files
      .map((file) =>
        isSecretFile(file) ? [] : extractedHelpers(file, originals[file] ?? "", texts[file] ?? "", steps),
      )
      .flatMap((helpers) => (helpers.length > 0 ? () => proposeNames(brief, helpers) : []));
  } else {
    const units = about === "code" ? chooseUnits(texts, { ...card, steps }) : about.flatMap(moved(texts));
    const message = `${someOf(files)}: the model gets the ${mostUnits} most complex of ${units.length} functions.`;
    if (about === "code" && units.length > mostUnits) stage.events.emit({ type: "warning", message });
    const objection = card.objection && `An earlier rewrite was sent back. ${card.objection}`;
    const adviceOn = ({ id }: Unit): string => [card.advice?.[id], objection].filter(Boolean).join("\n");
    jobs = units
      .slice(0, about === "code" ? mostUnits : undefined)
      .map((unit) => () => proposeOrPutOff(brief, { advice: adviceOn(unit), ...unit }));
  }
  const proposals = (await inParallel(jobs)).flat();
  // What the model could answer is judged and saved first. The rest comes back here until nothing else is left.
  const [overflow] = proposals.every((each) => each.overflow) ? proposals.map((each) => each.overflow) : [];
  if (overflow) throw new PromptTooLong(`${overflow}\nNo smaller piece of ${someOf(files)} is left to send.`);
  for (const step of proposals.flatMap((each) => each.steps)) step.line = lineInOriginal(step, originals, steps);
  return {
    status: proposals.length > 0 ? "done" : "nothing",
    summary: `The model proposed ${count(proposals.length, about === "names" ? "name" : "change")}.`,
    paths: { proposals: await writeNote(agent, `${card.name}/proposals`, proposals) },
  };
}

/** A unit of which no piece fits is put off whole, since the run may be resumed with a larger model. */
async function proposeOrPutOff(brief: Brief, unit: Unit): Promise<Proposal[]> {
  const proposals = await propose(brief, unit);
  return proposals.every((each) => each.overflow)
    ? proposals.slice(0, 1).map((each) => ({ ...each, unit }))
    : proposals;
}

/** The verified draft with these proposals made, as steps after its own. */
async function assemble(card: AssembleCard, agent: Agent): Promise<Announcement<Draft>> {
  const { originals, texts, steps } = await readBase(agent, card);
  const made: (Edit & { file: string })[] = [];
  for (const step of card.proposals.flatMap((each) => each.steps)) {
    const { file } = step;
    const earlier = made.filter((each) => each.file === file);
    // Two proposals may bring the same import.
    const own = step.edits.filter(({ start, text }) => !earlier.some((it) => it.start === start && it.text === text));
    const grownBefore = ({ start }: Edit): number => sum(earlier, (each) => (each.end <= start ? growth(each) : 0));
    const edits = own.map((edit) => shifted(edit, grownBefore(edit)));
    texts[file] = applyEdits(texts[file] ?? "", edits);
    made.push(...own.map((edit) => ({ ...edit, file })));
    steps.push({ ...step, edits });
  }
  const left = Object.entries(texts).flatMap(([file, text]) => {
    const [before, after] = [originals[file] ?? "", text].map((each) => languageOf(file)?.parse(each));
    return before && after ? leftovers({ file, only: card.only }, before, after, steps) : [];
  });
  const candidate = Object.fromEntries(Object.entries(texts).filter(([file, text]) => text !== originals[file]));
  return announceDraft(agent, card.name, { candidate, steps, leftovers: left });
}

export async function readBase(
  agent: Agent,
  { files, base }: ModelCard,
): Promise<{ originals: Sources; texts: Sources; steps: Step[] }> {
  const originals = await readOriginals(agent, files);
  if (!base) return { originals, texts: { ...originals }, steps: [] };
  const { steps } = await readNote(agent, base.account);
  return { originals, texts: { ...originals, ...(await readNote(agent, base.candidate)) }, steps };
}

function moved(texts: Sources): (unit: Unit) => Unit[] {
  return (unit) => {
    const parts = unit.parts.flatMap((part) => relocated(part, texts[part.file] ?? "") ?? []);
    return parts.length === unit.parts.length ? [{ ...unit, parts }] : [];
  };
}

function lineInOriginal({ file, scope }: Step, originals: Sources, steps: Step[]): number {
  const text = originals[file] ?? "";
  const source = languageOf(file)?.parse(text);
  const old = source && functionsIn(source.root).find((each) => each.scope === scope);
  if (old) return lineFinder(text)(old.node.body.header.start);
  return steps.find((step) => step.file === file && step.touches.includes(scope))?.line ?? 1;
}

/** After a failure no further call is begun, and those under way are waited for. */
export async function inParallel<T>(jobs: (() => Promise<T>)[]): Promise<T[]> {
  const inPool = pLimit(callsAtOnce);
  const failures: unknown[] = [];
  const attempt = async (job: () => Promise<T>): Promise<T[]> => {
    try {
      return failures.length > 0 ? [] : [await job()];
    } catch (error) {
      failures.push(error);
      return [];
    }
  };
  const results = await Promise.all(jobs.map((job) => inPool(attempt, job)));
  if (failures.length > 0) throw failures[0];
  return results.flat();
}
