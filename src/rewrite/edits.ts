import type { Edit } from "./types.ts";

/** Applies edits that are all against the same text. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: Edit[]): string {
  let [result, at] = ["", 0];
  for (const edit of inOrder(edits)) {
    if (edit.start < at || edit.end < edit.start || edit.end > text.length) {
      throw new Error(`The edit of ${edit.start} to ${edit.end} overlaps another or lies outside the text.`);
    }
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

export function shifted(edit: Edit, by: number): Edit {
  return { start: edit.start + by, end: edit.end + by, text: edit.text };
}

export function growth({ start, end, text }: Edit): number {
  return text.length - (end - start);
}

/**
 * Makes `late`, an edit of the steps' final text, part of the last step that wrote there.
 * `old` is the text that it replaces. Returns false, changing nothing, if no step did.
 */
export function foldIn(steps: { edits: Edit[] }[], late: Edit, old: string): boolean {
  const following: Edit[] = [];
  let start = late.start;
  for (const step of steps.toReversed()) {
    const end = start + old.length;
    const touching: Edit[] = [];
    let [grownBefore, grown, head, tail] = [0, 0, "", ""];
    for (const edit of inOrder(step.edits)) {
      const from = edit.start + grown;
      grown += growth(edit);
      if (from >= end) following.push(edit);
      else if (from + edit.text.length <= start) grownBefore = grown;
      else {
        touching.push(edit);
        head ||= edit.text.slice(0, Math.max(0, start - from));
        tail = edit.text.slice(end - from);
      }
    }
    start -= grownBefore;
    if (touching.length === 0) continue;
    const from = start - head.length;
    const length = head.length + old.length + tail.length - touching.reduce((sum, edit) => sum + growth(edit), 0);
    for (const edit of following) if (!step.edits.includes(edit)) Object.assign(edit, shifted(edit, growth(late)));
    const merged = { start: from, end: from + length, text: head + late.text + tail };
    step.edits = inOrder([...step.edits.filter((edit) => !touching.includes(edit)), merged]);
    return true;
  }
  return false;
}

function inOrder(edits: Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}
