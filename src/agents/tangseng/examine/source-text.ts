import { decodeSource } from "../../../languages/python/project/index.ts";
import { UsageError } from "../../../run/errors.ts";

export const mostBytes: number = 2 * 1024 * 1024;

/** Stands in for a module that is gone: a candidate can replace files, but not remove them. */
export const removedModule: string = 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n';

export function candidateText(name: string, bytes: Uint8Array): string {
  try {
    // An empty text could be taken for no text at all.
    return decodeSource(bytes) || "\n";
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}
