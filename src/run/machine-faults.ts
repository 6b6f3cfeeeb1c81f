import { UsageError } from "./errors.ts";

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

/** The machine stood in the way, and the user can mend that. */
export class MachineFault extends UsageError {
  readonly code: string | undefined;

  constructor(message: string, cause: NodeJS.ErrnoException) {
    super(message, { cause });
    this.code = cause.code;
  }
}

/** The error that every interface reports in place of what was thrown. Only a fault of xiyou's own is no `UsageError`. */
export function explained(thrown: unknown): unknown {
  const error = firstCause(thrown);
  if (!(error instanceof Error) || error instanceof UsageError) return error;
  if (isStackOverflow(error))
    return new MachineFault("xiyou ran out of stack, most likely on code that is nested too deeply.", error);
  const { code } = error as NodeJS.ErrnoException;
  const cause = causes.find(([codes]) => codes.test(String(code)))?.[1];
  return cause ? new MachineFault(`${cause} (${error.message}).`, error) : error;
}

export function messageOf(thrown: unknown): string {
  const error = explained(thrown);
  if (error instanceof UsageError) return error.message;
  return `xiyou failed: ${error instanceof Error ? error.message : String(error)}`;
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && /call stack/.test(error.message);
}

/** LangGraph bundles the errors of steps that fail together, under a message that names none of them. */
export function firstCause(error: unknown): unknown {
  return error instanceof AggregateError && error.errors.length > 0 ? firstCause(error.errors[0]) : error;
}
