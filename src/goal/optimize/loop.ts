import type { Agent } from "../../agents/agent.ts";
import { CapReached } from "../../agents/models/errors.ts";
import { broken, describeViolations } from "../../agents/tangseng/checks.ts";
import { attemptGoal, auditChanges } from "../../agents/tangseng/pursue.ts";
import { type Note, readNote, useTool, writeNote } from "../../agents/tools.ts";
import type { PursueCard } from "../../agents/wukong/goal/types.ts";
import { defaults } from "../../run/options.ts";
import { runTests } from "../acceptance/index.ts";
import { checkAgreement, savedAgreement } from "../agreement.ts";
import { closeAttempt } from "../attempt.ts";
import { findBehaviourChanges, guardChanges } from "../behaviour/index.ts";
import { isEditable } from "../bounds.ts";
import { filesBetween, versionOf } from "../changes.ts";
import type { Clock } from "../clock.ts";
import { median } from "../ruler/decide.ts";
import { benchmarkFiles } from "../ruler/index.ts";
import type { Agreement, OptimizeTerms } from "../types.ts";
import { changesOf, measureAs, shown } from "./scores.ts";
import type { Attempt, Candidate, OptimizeRun, OptimizeState, Update } from "./state.ts";
import { timeForAttempts, whyStop } from "./stop.ts";

type Agreed = Agreement<OptimizeTerms>;

const late: Partial<Candidate> = { ...invalid("The budget ran out during the attempt."), isLate: true };

/** Wukong changes the best version so far. */
export async function change(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { master, manifest } = run;
  const began = clock();
  const agreement = await checkAgreement<OptimizeTerms>(run);
  const card = await cardFor(run, state, agreement);
  const deadline = Date.now() + timeForAttempts(agreement.terms, state, clock());
  const answer = await attemptGoal(master, { ...card, deadline }, manifest.options.flow).catch((error: unknown) => {
    if (error instanceof CapReached) return error;
    throw error;
  });
  if (answer instanceof CapReached) return { stop: { kind: "cap", reason: answer.message } };

  const { changes, fault, isLate, log } = await readNote(master, answer.paths.pursuit);
  const version = versionOf(changes);
  const candidate: Candidate = {
    number: card.attempt,
    began,
    version,
    summary: answer.summary,
    files: filesBetween(await changesOf(master, state.best), changes),
    changes: answer.paths.candidate,
    pursuit: answer.paths.pursuit,
    logs: { "agent.log": log },
    score: null,
    samples: [],
    notes: [],
    guardrails: [],
    measuring: 0,
    ...(fault ? { ...invalid(fault), isLate } : await knownOutcome(master, state, version)),
  };
  return { candidate: await save(master, candidate, "changed") };
}

/** One run of the benchmark shows a crash, a hang or a forged score. Then come the guardrails, the tests and Bajie. */
export async function check(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const candidate = await candidateIn(run.master, state);
  if (candidate.outcome) return {};
  const agreement = await savedAgreement<OptimizeTerms>(run);
  const deadline = Date.now() + timeForAttempts(agreement.terms, state, clock());
  const verdict = await run.master.until(deadline, (master) =>
    findFault({ ...run, master }, state, agreement, candidate, deadline),
  );
  return { candidate: await save(run.master, { ...candidate, ...(verdict ?? late) }, "checked") };
}

/** The candidate and the best version so far take turns, until a gain is shown or ruled out. */
export async function measureGain(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { master } = run;
  const candidate = await candidateIn(master, state);
  if (candidate.outcome) return {};
  const { terms, bounds } = await savedAgreement<OptimizeTerms>(run);
  const measured = await measureAs(master, terms.ruler, await changesOf(master, candidate), {
    rival: await changesOf(master, state.best),
    baseline: await readNote(master, state.baseline),
    locked: bounds.locked,
    deadline: Date.now() + timeForAttempts(terms, state, clock()),
  });
  const { score, samples, isGain, fault = "", interrupted, seconds, output, rival = [] } = measured;
  candidate.logs["benchmark.log"] = output;
  const compared = `${shown(score ?? 0)} against ${shown(median(rival))}`;
  const verdict: Partial<Candidate> = interrupted
    ? late
    : score === null
      ? invalid(fault)
      : isGain
        ? { outcome: "kept", summary: `A gain: ${compared}.` }
        : rejected(`No gain that clears the noise: ${compared}.`);
  const judged = { ...candidate, score, samples, measuring: 1000 * seconds, ...verdict };
  return { candidate: await save(master, judged, "measured") };
}

/** Each version is held against the original, so a rollback is only to leave `best` as it is. */
export async function keepOrRollBack(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { master, manifest } = run;
  const candidate = await candidateIn(master, state);
  const { number, version, changes, score, samples, outcome = "invalid", measuring, isLate } = candidate;
  const attempt: Attempt = { ...(await closeAttempt(master, clock, { ...candidate, outcome })), score, samples };
  const update: Partial<OptimizeState> = {
    attempts: [...state.attempts, await writeNote(master, `attempts/${number}/record`, attempt)],
    versions: [...state.versions, version],
    ...(outcome === "kept" &&
      score !== null && {
        best: { number, version, changes, score, candidate: state.candidate },
        reserve: Math.max(state.reserve, 1.2 * measuring),
        final: null,
      }),
  };
  const { terms } = await savedAgreement<OptimizeTerms>(run);
  return { ...update, stop: whyStop(terms, manifest.options, { ...state, ...update }, clock(), isLate) };
}

/** Empty if there is none. The candidate gathers the evidence, so that it is kept even if the time runs out. */
async function findFault(
  { master, manifest: { options } }: OptimizeRun,
  state: OptimizeState,
  { terms, bounds, goal }: Agreed,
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
  Object.assign(candidate, { score: trial.score, samples: trial.samples });

  candidate.guardrails = await guardChanges(master, changes, options);
  if (broken(candidate.guardrails).length > 0) return rejected(describeViolations(broken(candidate.guardrails)));

  if (state.tests) {
    const { acceptance, expected } = await readNote(master, state.tests);
    const tested = await useTool(master, "judge", [], ({ job }) => runTests(job, acceptance, changes, expected));
    candidate.logs["tests.log"] = tested.output;
    if (tested.status !== "green") return { ...rejected(tested.summary), detail: tested.output.slice(-4000) };
  }

  if (terms.sameBehaviour) {
    const { holds, summary, feedback, counterexamples, notes } = await findBehaviourChanges(master, changes, {
      seed: options.seed,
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
async function knownOutcome(master: Agent, state: OptimizeState, version: string): Promise<Partial<Candidate>> {
  const { best, original, versions, attempts } = state;
  if (version === best.version) return { ...rejected("The attempt changed nothing."), score: best.score };
  if (version === original.version) return { ...rejected("The attempt undid every gain."), score: original.score };
  for (const note of attempts.filter((_, index) => versions[index] === version)) {
    const { number, outcome, summary, score } = await readNote(master, note);
    // A void attempt may have been so for an edit that its version does not hold.
    if (score !== null && outcome !== "invalid") {
      return { ...rejected(`The same as attempt ${number}. ${outcome === "kept" ? "" : summary}`.trim()), score };
    }
  }
  return {};
}

async function cardFor({ master, manifest }: OptimizeRun, state: OptimizeState, agreed: Agreed): Promise<PursueCard> {
  const { goal, bounds, terms } = agreed;
  const { ruler, target, testCommand, sameBehaviour } = terms;
  const { agentCommand, agentTimeout = defaults.agentTimeout } = manifest.options;
  const last = state.candidate && (await readNote(master, state.candidate));
  const fate = last?.outcome === "kept" ? "was kept" : "was rolled back";
  const weighted = ruler.parts.length > 1;
  return {
    workflow: "optimize",
    goal,
    files: benchmarkFiles(master.stage.workspace, ruler, (file) => isEditable(bounds, file)),
    terms: [
      ...ruler.parts.map(
        ({ command, weight, scale }) => `Benchmark: ${command}${weighted ? ` (times ${weight}, over ${scale})` : ""}`,
      ),
      `Score to beat: ${shown(state.best.score)}. ${ruler.maximize ? "Higher" : "Lower"} is better.`,
      ...(target === undefined ? [] : [`Target: ${target}`]),
      ...(state.tests ? [`These tests must pass: ${testCommand ?? "the project's own"}`] : []),
      ...(sameBehaviour ? ["The behaviour must stay the same, for every input."] : []),
    ],
    bounds,
    base: state.best.changes,
    attempt: state.attempts.length + 1,
    ...(last && {
      previous: last.pursuit,
      feedback:
        `Attempt ${last.number} ${fate}. ${last.detail?.startsWith(last.summary) ? last.detail : `${last.summary}\n\n${last.detail ?? ""}`}`.trim(),
    }),
    ...(agentCommand && { outside: { command: agentCommand, timeoutMs: agentTimeout } }),
  };
}

function invalid(summary: string): Partial<Candidate> {
  return { outcome: "invalid", summary, score: null, samples: [] };
}

function rejected(summary: string): Partial<Candidate> {
  return { outcome: "rejected", summary };
}

function candidateIn(master: Agent, { candidate }: OptimizeState): Promise<Candidate> {
  return readNote(master, candidate as Note<Candidate>);
}

/** A note for each step, so that a step which is taken again after a kill reads what it read before. */
function save(master: Agent, candidate: Candidate, step: string): Promise<Note<Candidate>> {
  return writeNote(master, `attempts/${candidate.number}/${step}`, candidate);
}
