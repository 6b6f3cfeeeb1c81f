const full: string = "The disk is full. Free some space, in the project and in the temporary folder, and try again";
const denied: string =
  "xiyou may not use a file or folder that it needs. Check its permissions. A run in a read-only project needs a --work-dir elsewhere";

/** By the code of a system call's error, or the start of SQLite's. */
const causes: [RegExp, string][] = [
  [/^(ENOSPC|EDQUOT|SQLITE_FULL)/, full],
  [/^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/, denied],
  [/^(EIO|SQLITE_IOERR)/, "A file could not be read or written. Check that the disk has room, and try again"],
  [/^EFBIG/, "A file grew beyond what this system allows. See ulimit -f"],
  [/^(ENOTDIR|ENAMETOOLONG)/, "A path cannot be used"],
];

/** What to tell the user of an error that the machine caused. Undefined for any other. */
export function explainMachineFault(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (isStackOverflow(error)) return "xiyou ran out of stack, most likely on code that is nested too deeply.";
  const { code } = error as NodeJS.ErrnoException;
  const cause = causes.find(([codes]) => codes.test(String(code)))?.[1];
  return cause && `${cause} (${error.message}).`;
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && /call stack/.test(error.message);
}

/** LangGraph bundles the errors of steps that fail together, under a message that names none of them. */
export function firstCause(error: unknown): unknown {
  return error instanceof AggregateError && error.errors.length > 0 ? firstCause(error.errors[0]) : error;
}
