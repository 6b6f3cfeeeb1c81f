/** A mistake that the user can mend. It prints as its message alone, with exit code 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

/** The work needs a model or an outside agent, and none was given. */
export class NeedsMind extends UsageError {}

/** A newer xiyou wrote it, so it is neither read nor replaced. */
export class NewerFormat extends UsageError {}

/** A file that xiyou keeps for a run is no longer as it was saved. */
export class DamagedFile extends UsageError {
  constructor(path: string) {
    super(`${path} is damaged or missing. Remove that run's folder, and start a new run.`);
  }
}

/** The queue's server stayed out of reach. That says nothing of the task at hand. */
export class QueueOutage extends UsageError {}
