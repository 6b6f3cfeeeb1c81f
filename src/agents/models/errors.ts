import { UsageError } from "../../run/errors.ts";

/** The model gave no answer. It ends the run, whose checkpoints keep what was verified. */
export class ModelError extends UsageError {}

/** The next call might pass `--max-cost` or `--max-tokens`. */
export class CapReached extends ModelError {}

/** The model refused the prompt for its length, so a smaller one may still be answered. */
export class PromptTooLong extends ModelError {}

const tooLong: RegExp =
  /ContextOverflow|context[ _-]?(length|window|size)|(prompt|input) is too long|too many (input )?tokens|exceeds the maximum number of tokens/i;

/** One call that failed, before it is known whether another will do better. */
export class CallFailure extends Error {
  readonly status?: number;
  /** In milliseconds. */
  readonly retryAfter?: number;
  readonly isTimeout?: boolean;
  readonly isOverflow: boolean;

  constructor(
    message: string,
    facts?: Pick<CallFailure, "status" | "retryAfter" | "isTimeout" | "cause"> & { code?: string },
  ) {
    super(message, { cause: facts?.cause });
    this.status = facts?.status;
    this.retryAfter = facts?.retryAfter;
    this.isTimeout = facts?.isTimeout;
    // A rate limit also speaks of too many tokens.
    this.isOverflow =
      !!facts && (this.status === 413 || (this.status !== 429 && tooLong.test(`${facts.code} ${message}`)));
  }
}
