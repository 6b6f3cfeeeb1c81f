import { UsageError } from "../../run/errors.ts";

/** The model gave no answer. It ends the run, whose checkpoints keep what was verified. */
export class ModelError extends UsageError {}

/** The model refused the prompt for its length, so a smaller one may still be answered. */
export class PromptTooLong extends ModelError {}
