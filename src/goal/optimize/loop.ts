import type { Agent } from "../../agents/agent.ts";
import { CapReached } from "../../agents/models/errors.ts";
import { attemptGoal } from "../../agents/tangseng/pursue.ts";
import { type Note, readNote, writeNote } from "../../agents/tools.ts";
import { filesBetween, versionOf } from "../../agents/wukong/goal/changes.ts";
import { checkAgreement, savedAgreement } from "../agreement.ts";
import { closeAttempt } from "../attempt.ts";
import type { Clock } from "../clock.ts";
import { median } from "../ruler/decide.ts";
import type { OptimizeTerms } from "../types.ts";
import { cardFor } from "./card.ts";
import { findFault, invalid, knownOutcome, late, rejected } from "./checks.ts";
import { changesOf, measureAs, shown } from "./scores.ts";
import type { Attempt, Candidate, OptimizeRun, OptimizeState, Update } from "./state.ts";
import { timeForAttempts, timeLeft, whyStop } from "./stop.ts";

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
    oneRun: 0,
    measuring: 0,
    ...(fault ? { ...invalid(fault), isLate, isVoid: true } : await knownOutcome(master, state, version)),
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
    // An attempt that has come this far may use the reserve, but for a few last runs of its own.
    deadline:
      Date.now() + Math.max(timeForAttempts(terms, state, clock()), timeLeft(terms, clock()) - 3 * candidate.oneRun),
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
    versions: [...state.versions, candidate.isVoid ? state.best.version : version],
    ...(outcome === "kept" &&
      score !== null && {
        best: { number, version, changes, score, candidate: state.candidate },
        reserve: Math.max(state.reserve, measuring),
        final: null,
      }),
  };
  const { terms } = await savedAgreement<OptimizeTerms>(run);
  return { ...update, stop: whyStop(terms, manifest.options, { ...state, ...update }, clock(), isLate) };
}

function candidateIn(master: Agent, { candidate }: OptimizeState): Promise<Candidate> {
  return readNote(master, candidate as Note<Candidate>);
}

/** A note for each step, so that a step which is taken again after a kill reads what it read before. */
function save(master: Agent, candidate: Candidate, step: string): Promise<Note<Candidate>> {
  return writeNote(master, `attempts/${candidate.number}/${step}`, candidate);
}
