import type { Agent } from "../../agents/agent.ts";
import { CapReached } from "../../agents/models/errors.ts";
import { broken, describeViolations } from "../../agents/tangseng/checks.ts";
import { auditChanges } from "../../agents/tangseng/pursue.ts";
import { readNote, useTool } from "../../agents/tools.ts";
import { runTests } from "../acceptance/index.ts";
import { usualBudgetMs } from "../behaviour/examine.ts";
import { findBehaviourChanges, guardChanges } from "../behaviour/index.ts";
import type { Agreement, OptimizeTerms } from "../types.ts";
import { changesOf, measureAs } from "./scores.ts";
import type { Candidate, OptimizeRun, OptimizeState } from "./state.ts";

export const late: Partial<Candidate> = { ...invalid("The budget ran out during the attempt."), isLate: true };

/** Empty if there is none. The candidate gathers the evidence, so that it is kept even if the time runs out. */
export async function findFault(
  { master, manifest: { options } }: OptimizeRun,
  state: OptimizeState,
  { terms, bounds, goal }: Agreement<OptimizeTerms>,
  candidate: Candidate,
  deadline: number,
): Promise<Partial<Candidate>> {
  const changes = await changesOf(master, candidate);
  const baseline = await readNote(master, state.baseline);
  const trial = await measureAs(master, terms.ruler, changes, {
    once: true,
    baseline,
    locked: bounds.locked,
    deadline,
  });
  candidate.logs["benchmark.log"] = trial.output;
  if (trial.score === null) return trial.interrupted ? late : invalid(trial.fault ?? "");
  Object.assign(candidate, { score: trial.score, samples: trial.samples, oneRun: 1000 * trial.seconds });

  candidate.guardrails = await guardChanges(master, changes, options);
  if (broken(candidate.guardrails).length > 0) return rejected(describeViolations(broken(candidate.guardrails)));

  if (state.tests) {
    const { acceptance, expected } = await readNote(master, state.tests);
    const tested = await useTool(master, "judge", [], ({ job }) => runTests(job, acceptance, changes, expected));
    candidate.logs["tests.log"] = tested.output;
    if (tested.status !== "green")
      return { ...rejected(tested.summary), detail: `${tested.summary}\n\n${tested.output.slice(-4000)}` };
  }

  if (terms.sameBehaviour) {
    const { holds, summary, feedback, counterexamples, notes } = await findBehaviourChanges(master, changes, {
      seed: options.seed,
      // A short run must have time left to measure.
      budgetMs: Math.min(usualBudgetMs, Math.max(1000, terms.budget / 10)),
    });
    candidate.logs["behaviour.log"] = feedback;
    candidate.notes = notes;
    if (!holds) return { ...rejected(summary), detail: feedback, counterexamples };
  }
  const audit = { goal, flow: options.flow, candidate: candidate.changes };
  const objection = await auditChanges(master, audit).catch((error: unknown) => {
    if (!(error instanceof CapReached)) throw error;
  });
  return objection ? rejected(objection) : {};
}

/** A version is judged once. Measuring it again would only give the noise another chance. */
export async function knownOutcome(master: Agent, state: OptimizeState, version: string): Promise<Partial<Candidate>> {
  const { best, original, versions, attempts } = state;
  if (version === best.version) return { ...rejected("The attempt changed nothing."), score: best.score };
  if (version === original.version) return { ...rejected("The attempt undid every gain."), score: original.score };
  const earlier = attempts[versions.indexOf(version)];
  if (!earlier) return {};
  const { number, outcome, summary, score } = await readNote(master, earlier);
  const same = `The same as attempt ${number}.`;
  if (outcome === "kept") return { ...rejected(same), score };
  return { outcome, summary: `${same} ${summary}`, score };
}

export function invalid(summary: string): Partial<Candidate> {
  return { outcome: "invalid", summary, score: null, samples: [] };
}

export function rejected(summary: string): Partial<Candidate> {
  return { outcome: "rejected", summary };
}
