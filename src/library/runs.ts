import * as z from "zod";
import * as start from "../../graphs/start.ts";
import * as examination from "../../graphs/start-examination.ts";
import { gate as startGate } from "../../graphs/start-gate.ts";
import type { GateRecord } from "../gate/types.ts";
import { type Applied, applyRun } from "../run/apply.ts";
import { UsageError } from "../run/errors.ts";
import { findRun } from "../run/find-run.ts";
import { type RunHooks, splitModels } from "../run/options.ts";
import type { RunRecord } from "../run/record.ts";
import { checked, gateOptions, pinOptions, refactorOptions, runChoice, verifyOptions } from "../run/schemas.ts";
import { untilAborted } from "../run/until-aborted.ts";
import { callback, modelChoice, running } from "./running.ts";
import type {
  GateOptions,
  Hooks,
  PinOptions,
  RefactorHooks,
  RefactorOptions,
  RunChoice,
  Running,
  VerifyOptions,
} from "./types.ts";

const refactorHooks = { ...modelChoice, ask: callback<RefactorHooks["ask"]>() };

/** Improves source files, and tests that they behave as before. The sources stay as they are until `apply`. */
export function refactor(options: RefactorOptions & RefactorHooks): Running<RunRecord> {
  return running("refactor()", refactorOptions.extend(refactorHooks), options, (given, hooks) => {
    const [models, { ask, ...asked }] = splitModels(given);
    if (asked.interactive && !ask) throw new UsageError('refactor(): "interactive" needs an "ask" function.');
    return start.refactor(asked, { ...hooks, ...models, ask: asking(ask, hooks) });
  });
}

/** Finishes a refactor that was stopped. One that had a chat model of the caller's needs it again. */
export function resume(options: RunChoice & RefactorHooks = {}): Running<RunRecord> {
  return running("resume()", runChoice.extend(refactorHooks), options, (given, hooks) => {
    const [models, { ask, ...choice }] = splitModels(given);
    return start.resume(choice, { ...hooks, ...models, ask: asking(ask, hooks) });
  });
}

/** Writes a refactor's verified changes to the sources. */
export async function apply(options: RunChoice = {}): Promise<Applied> {
  return applyRun(await findRun(checked(runChoice, options, "apply()"), "apply"));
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
