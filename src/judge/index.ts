import { adapterOf } from "../languages/adapter.ts";
import type { JobContext } from "../languages/types.ts";
import { createJudge, type Judge } from "./judge.ts";

export { checkGuardrails, type GuardrailRequest } from "./guardrails/index.ts";
export type { Judge } from "./judge.ts";

/** Returns at once, while the test runner warms up in the sandbox. */
export function openJudge(context: JobContext): Judge {
  return createJudge(context, adapterOf(context.workspace).openRunner(context));
}
