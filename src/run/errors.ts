/** A mistake that the user can mend. It prints as its message alone, with exit code 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

/** The work needs a model or an outside agent, and none was given. */
export class NeedsMind extends UsageError {}
