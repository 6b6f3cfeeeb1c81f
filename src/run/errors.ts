/** A mistake that the user can mend. It prints as its message alone, with exit code 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

/** The work needs a model or an outside agent, and none was given. */
export class NeedsMind extends UsageError {}

/** A newer xiyou wrote it, so it is neither read nor replaced. */
export class NewerFormat extends UsageError {}

/** The queue's server stayed out of reach. That says nothing of the task at hand. */
export class QueueOutage extends UsageError {}
