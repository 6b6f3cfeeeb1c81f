import * as z from "zod";
import * as start from "../../graphs/start.ts";
import * as examination from "../../graphs/start-examination.ts";
import { gate as startGate } from "../../graphs/start-gate.ts";
import type { GateRecord } from "../gate/types.ts";
import type { DevelopRecord, GoalRecord, OptimizeRecord } from "../goal/types.ts";
import { type Applied, applyRun } from "../run/apply.ts";
import { UsageError } from "../run/errors.ts";
import { findRun } from "../run/find-run.ts";
import { explained } from "../run/machine-faults.ts";
import { type RunHooks, splitModels } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";
import {
  checked,
  developOptions,
  gateOptions,
  optimizeOptions,
  phaseOptions,
  pinOptions,
  refactorOptions,
  replies,
  runChoice,
  skillOptions,
  verifyOptions,
} from "../run/schemas.ts";
import { untilAborted } from "../run/until-aborted.ts";
import type { SkillRecord } from "../skills/types.ts";
import { callback, modelChoice, running } from "./running.ts";
import type {
  DevelopOptions,
  GateOptions,
  Hooks,
  ModelOptions,
  OptimizeOptions,
  PhaseOptions,
  PinOptions,
  RefactorHooks,
  RefactorOptions,
  Replies,
  RunChoice,
  Running,
  SkillOptions,
  VerifyOptions,
} from "./types.ts";

const refactorHooks = { ...modelChoice, ask: callback<RefactorHooks["ask"]>() };
const goalHooks = { ...modelChoice, answer: callback<Replies["answer"]>() };

/** Improves source files, and tests that they behave as before. The sources stay as they are until `apply`. */
export function refactor(options: RefactorOptions & RefactorHooks): Running<RunRecord> {
  return running("refactor()", refactorOptions.extend(refactorHooks), options, (given, hooks) => {
    const [models, { ask, ...asked }] = splitModels(given);
    if (asked.interactive && !ask) throw new UsageError('refactor(): "interactive" needs an "ask" function.');
    return start.refactor(asked, { ...hooks, ...models, ask: asking(ask, hooks) });
  });
}

/** Agrees on an acceptance test, then has a model or an outside agent work until it passes. */
export function develop(options: DevelopOptions & Hooks & ModelOptions): Running<DevelopRecord> {
  return running("develop()", developOptions.extend(goalHooks), options, (given, hooks) => {
    const [models, { answer, ...asked }] = splitModels(given);
    return start.develop(asked, { ...hooks, ...models, answer: answering(answer, hooks) });
  });
}

/** Agrees on a benchmark, then keeps each attempt that beats the best so far and behaves the same. */
export function optimize(options: OptimizeOptions & Hooks & ModelOptions): Running<OptimizeRecord> {
  return running("optimize()", optimizeOptions.extend(goalHooks), options, (given, hooks) => {
    const [models, { answer, ...asked }] = splitModels(given);
    return start.optimize(asked, { ...hooks, ...models, answer: answering(answer, hooks) });
  });
}

/** Runs the phases of a skill that are not yet complete. */
export function runSkill(options: SkillOptions & Hooks & ModelOptions): Running<SkillRecord> {
  return running("runSkill()", skillOptions.extend(modelChoice), options, (given, hooks) => {
    const [models, asked] = splitModels(given);
    return start.runSkill(asked, { ...hooks, ...models });
  });
}

/** Verifies a phase's artifact as its owner has left it in artifacts/, and saves it as a version. */
export function completePhase(options: PhaseOptions & Hooks): Running<SkillRecord> {
  return running("completePhase()", phaseOptions, options, start.completePhase);
}

/** Finishes a run that was stopped. One that had a chat model of the caller's needs it again. */
export function resume(
  options: RunChoice & RefactorHooks & Replies = {},
): Running<RunRecord | GoalRecord | SkillRecord> {
  const schema = runChoice.extend({ ...refactorHooks, ...goalHooks, ...replies });
  return running("resume()", schema, options, (given, hooks) => {
    const [models, { ask, answer, ...choice }] = splitModels(given);
    return start.resume(choice, { ...hooks, ...models, ask: asking(ask, hooks), answer: answering(answer, hooks) });
  });
}

/** Writes a refactor's verified changes to the sources. */
export async function apply(options: RunChoice = {}): Promise<Applied> {
  try {
    return await applyRun(await findRun(checked(runChoice, options, "apply()"), "apply"));
  } catch (error) {
    throw explained(error);
  }
}

/** Looks for an input on which two versions behave differently. */
export function verify(options: VerifyOptions & Hooks): Running<RunRecord> {
  return running("verify()", verifyOptions, options, examination.verify);
}

/** Writes tests that record what source files do today. */
export function pin(options: PinOptions & Hooks): Running<RunRecord> {
  return running("pin()", pinOptions, options, examination.pin);
}

/** Verifies every source file that has changed since a base in git. */
export function gate(options: GateOptions & Hooks): Running<GateRecord> {
  return running("gate()", gateOptions, options, startGate);
}

const answer = z.object({ reply: z.enum(["take", "leave", "take-rest", "leave-rest"]) });

function asking(ask: RefactorHooks["ask"], { signal }: RunHooks): RunHooks["ask"] {
  return (
    ask && (async (question) => checked(answer, { reply: await untilAborted(ask(question), signal) }, "ask()").reply)
  );
}

const line = z.object({ answer: z.string().optional() });

function answering(ask: Replies["answer"], { signal }: RunHooks): RunHooks["answer"] {
  return (
    ask && (async (question) => checked(line, { answer: await untilAborted(ask(question), signal) }, "answer()").answer)
  );
}
