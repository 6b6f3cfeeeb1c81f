import { decodeSource } from "../../../languages/source.ts";
import { UsageError } from "../../../run/errors.ts";

export const mostBytes: number = 2 * 1024 * 1024;

export function candidateText(file: string, bytes: Uint8Array, name: string = file): string {
  try {
    // An empty text could be taken for no text at all.
    return decodeSource(file, bytes) || "\n";
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}
