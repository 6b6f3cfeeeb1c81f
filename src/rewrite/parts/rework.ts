import { diffLines } from "diff";
import { newlineOf } from "../../languages/syntax/lines.ts";
import { confinedTo, stepsFromChange } from "../agent-steps.ts";
import type { Edit, Step } from "../types.ts";
import type { Part } from "./part.ts";
import { holdsEdits, patched } from "./patch.ts";
import { elisionIn } from "./splice.ts";

/** What a model's blocks do to a file, of which it was shown all or a part, or why they cannot be used. */
export function reworked(shown: Part, text: string, codes: string[]): Pick<Step, "edits" | "touches"> | string {
  const { file, kind } = shown;
  const code = codes.join("\n");
  const elision = elisionIn(code, text);
  if (elision) return elision;
  const isWhole = kind === "file" && codes.length === 1 && !holdsEdits(code);
  if (!isWhole && !codes.every(holdsEdits)) return "Answer with edits, each with its OLD and NEW lines.";
  const made = isWhole ? { text: code } : patched(text.replaceAll("\r\n", "\n"), code);
  if ("fault" in made) return made.fault;
  const body = made.text.replace(/^\n+/, "").trimEnd();
  const after = (body && `${body}\n`).replaceAll("\n", newlineOf(text));
  if (after.trim() === text.trim()) return { edits: [], touches: [] };
  if (confinedTo(file, text, after, undefined) !== after) return "Code marked `xiyou: skip` must stay as it is.";
  const touches = stepsFromChange(file, text, after).flatMap((step) => [step.scope, ...step.touches]);
  return { edits: lineEdits(text, after), touches: [...new Set(["", ...touches])] };
}

function lineEdits(before: string, after: string): Edit[] {
  const edits: Edit[] = [];
  let at = 0;
  for (const { value, added, removed } of diffLines(before, after)) {
    const end = added ? at : at + value.length;
    const last = edits.at(-1);
    const text = added ? value : "";
    if ((added || removed) && last?.end === at) Object.assign(last, { end, text: last.text + text });
    else if (added || removed) edits.push({ start: at, end, text });
    at = end;
  }
  return edits;
}
