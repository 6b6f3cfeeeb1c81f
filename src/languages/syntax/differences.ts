import { diffLines } from "diff";
import type { Replacement } from "./language.ts";

/** The edits that turn a text into its formatted self, line by line. */
export function differences(text: string, formatted: string): Replacement[] {
  const found: Replacement[] = [];
  let at = 0;
  for (const { value, added, removed } of diffLines(text, formatted)) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const open = found.at(-1)?.end === at ? found.pop() : undefined;
      found.push({ start: open?.start ?? at, end, text: (open?.text ?? "") + (added ? value : "") });
    }
    at = end;
  }
  return found;
}
