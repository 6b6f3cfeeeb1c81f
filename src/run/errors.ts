/** A mistake that the user can mend. It prints as its message alone, with exit code 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}
