import { missedGoal, worsened } from "../../judge/guardrails/goal.ts";
import { readSource } from "../../languages/source.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { Sources } from "../../languages/types.ts";
import { applyEdits } from "../../rewrite/edits.ts";
import { overlaps } from "../../rewrite/protected.ts";
import { defaults } from "../../run/options.ts";
import { auditor } from "../auditor/index.ts";
import { bajie } from "../bajie/index.ts";
import { ModelError } from "../models/errors.ts";
import { readNote, writeNote } from "../tools.ts";
import { thinkingWukong } from "../wukong/model/index.ts";
import type { Proposal } from "../wukong/model/types.ts";
import { broken, describeViolations, runGuardrails } from "./checks.ts";
import { examine, type Finding } from "./rule.ts";
import type { BatchResult, Ruling, Run } from "./run.ts";

export interface Loss {
  proposal: Proposal;
  ruling: Ruling;
}

interface Terms {
  round: number;
  /** A proposal must lower a measure. One that follows the user's own words, or is a name, must only do no harm. */
  isMeasured: boolean;
  /** The goals that the auditor holds a proposal to. Unset in the simple flow. */
  auditFor?: string[];
}

/**
 * Adds to a batch's verified work each of the model's proposals that passes. They are tested together first, and one
 * is dropped only when it has failed alone.
 */
export async function winnow(
  run: Run,
  before: BatchResult,
  proposals: Proposal[],
  { round, isMeasured, auditFor }: Terms,
): Promise<{ result: BatchResult; losses: Loss[] }> {
  const { master, manifest } = run;
  const { batch } = before;
  const { files, projectTests } = batch;
  const { seed = defaults.seed, budget = defaults.budget, only } = manifest.options;
  const base = before.kept ? (await readNote(master, before.kept)).draft : undefined;
  const verified = base ? await readNote(master, base.candidate) : {};
  const result = { ...before, rulings: [...before.rulings] };
  const [kept, losses]: [Proposal[], Loss[]] = [[], []];
  const last = await readNote<Ruling>(master, before.rulings.at(-1) ?? "");
  // Rules that found nothing to do made no attempt.
  let attempt = before.rulings.length === 1 && last.outcome === "unchanged" ? 0 : last.attempt;
  let drafts = 0;
  // A function that has moved is new to its file, and is tested from the file that it left.
  const manner = batch.wishes?.across.length ? { mayAdd: true, mayRename: true } : undefined;

  /** With `known`, the draft is only written down. */
  async function tryOut(group: Proposal[], known?: Finding): Promise<Ruling> {
    const name = `${batch.id}/model-${round}.${++drafts}`;
    const all = known ? group : [...kept, ...group];
    const draft = await master.call(thinkingWukong.assemble, { files, name, base, only, proposals: all });
    const card = { files, name, projectTests, seed, budgetMs: budget, manner, candidate: draft.paths.candidate };
    const trial = known || draft.status !== "done" ? undefined : (await master.call(bajie.attack, card)).paths;
    const finding = known ?? (await examine(run, batch, draft, trial, true));
    return { ...finding, attempt: attempt + 1, draft: draft.paths, trial, byModel: true };
  }

  async function record(group: Proposal[], found: Ruling): Promise<void> {
    const isKept = found.outcome === "kept";
    const ruling = { ...found, blamed: isKept ? [] : group.flatMap(({ steps }) => steps.map(({ id }) => id)) };
    const note = await writeNote(master, `${batch.id}/model-${++attempt}`, ruling);
    master.stage.events.emit({ type: "verdict", files, attempt, status: ruling.outcome, summary: ruling.summary });
    result.rulings.push(note);
    if (isKept) {
      kept.push(...group);
      result.byRules ??= { status: before.status, kept: before.kept };
      result.kept = note;
    } else losses.push(...group.map((proposal) => ({ proposal, ruling })));
  }

  const approved = new Set<Proposal>();

  /** The auditor reads only what has passed the tests, and can only take away. Returns what he lets through. */
  async function audit(group: Proposal[], goals: string[]): Promise<Proposal[]> {
    for (const proposal of group.filter((each) => !approved.has(each))) {
      const alone = await tryOut([proposal], invalid(""));
      const card = { files, goals, before: base?.candidate, after: alone.draft.candidate };
      const { verdict, summary } = await master.call(auditor.audit, card);
      if (verdict === "approved") approved.add(proposal);
      // Without a reason, Wukong has nothing to mend.
      else await record([verdict === "revise" ? proposal : { ...proposal, unit: undefined }], { ...alone, summary });
    }
    return group.filter((each) => approved.has(each));
  }

  async function sift(group: Proposal[]): Promise<void> {
    if (group.length === 0) return;
    // Code that breaks the search or the judge itself must not take the verified work with it.
    const ruling = await tryOut(group).catch((error: unknown) => {
      master.stage.signal?.throwIfAborted();
      if (error instanceof ModelError) throw error;
      return tryOut(group, invalid(`It could not be tested. ${String(error)}`));
    });
    const passed = ruling.outcome === "kept" && auditFor ? await audit(group, auditFor) : group;
    if (passed.length < group.length) return sift(passed);
    if (ruling.outcome === "kept" || group.length === 1) return record(group, ruling);
    const suspects = group.filter(({ steps }) => steps.some(({ id }) => ruling.blamed.includes(id)));
    const half = Math.ceil(group.length / 2);
    const smaller =
      suspects.length > 0
        ? [group.filter((each) => !suspects.includes(each)), ...suspects.map((each) => [each])]
        : [group.slice(0, half), group.slice(half)];
    for (const each of smaller) await sift(each);
  }

  const sound: Proposal[] = [];
  for (const proposal of proposals) {
    const refusal = await refusalOf(run, proposal, sound, verified, isMeasured);
    if (refusal) await record([proposal], await tryOut([proposal], refusal));
    else sound.push(proposal);
  }
  await sift(sound);
  return { result, losses };
}

/** What can be held against a proposal without running it. */
async function refusalOf(
  run: Run,
  proposal: Proposal,
  others: Proposal[],
  verified: Sources,
  isMeasured: boolean,
): Promise<Finding | undefined> {
  const fault = proposal.fault ?? clashOf(proposal, others);
  if (fault) return invalid(fault);
  const changes = proposal.steps.map(({ file, edits }) => {
    const before = verified[file] ?? readSource(run.master.stage.workspace, file);
    return { file, before, after: applyEdits(before, edits) };
  });
  const candidate = { ...verified, ...Object.fromEntries(changes.map(({ file, after }) => [file, after])) };
  const violations = broken(await runGuardrails(run, candidate)).filter(({ name }) => name !== "goal");
  // Against the verified text, and not the original: the rules' gains must not pay for a model's losses.
  const measurable = changes.filter(({ file }) => languageOf(file));
  const missed = isMeasured || worsened(measurable) ? missedGoal(measurable) : [];
  if (violations.length === 0 && missed.length > 0) violations.push({ name: "goal", violations: missed });
  return violations.length > 0 ? { ...invalid(describeViolations(violations)), violations } : undefined;
}

function invalid(summary: string): Finding {
  return { outcome: "invalid", summary, violations: [], blamed: [], unreached: [] };
}

function clashOf({ adds, steps }: Proposal, others: Proposal[]): string | undefined {
  const taken = adds.find((name) => others.some((other) => other.adds.includes(name)));
  if (taken) return `Another change already adds \`${taken.replace(/.* /, "")}\`. Choose another name.`;
  const theirs = others.flatMap((other) => other.steps);
  const meets = steps.some(({ file, edits }) =>
    theirs.some((step) => step.file === file && edits.some((edit) => overlaps(step.edits, edit))),
  );
  return meets ? "Another change rewrites the same lines." : undefined;
}
