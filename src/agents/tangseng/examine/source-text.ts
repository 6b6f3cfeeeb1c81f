import { textWithinLimits } from "../../../languages/source-limits.ts";

export function candidateText(file: string, bytes: Uint8Array, name: string = file): string {
  // An empty text could be taken for no text at all.
  return textWithinLimits(file, bytes, name) || "\n";
}
