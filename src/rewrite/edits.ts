import { sum } from "../run/collections.ts";
import type { Edit, Step } from "./types.ts";

type Edited = Pick<Step, "edits">;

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
 * `old` is the text that it replaces. If no step did, it goes to the one that wrote nearest to `near`.
 */
function foldIn(steps: Edited[], late: Edit, old: string, near: number = late.start): void {
  if (!foldBack(steps, late, old)) foldBack(steps, late, old, nearestStep(steps, near));
}

/** Folds in edits that are all against `text`, the steps' final one, and returns it with them made. */
export function foldAll(steps: Edited[], text: string, edits: (Edit & { near?: number })[]): string {
  // Last first, so that each still finds its place.
  for (const { near, ...edit } of inOrder(edits).toReversed()) {
    const later = edits.filter(({ start }) => start > edit.start && start < (near ?? 0));
    const grown = sum(later, growth);
    foldIn(steps, edit, text.slice(edit.start, edit.end), near === undefined ? undefined : near + grown);
  }
  return applyEdits(text, edits);
}

function nearestStep(steps: Edited[], offset: number): Edited | undefined {
  let [nearest, least, at] = [steps.at(-1), Number.POSITIVE_INFINITY, offset];
  for (const step of steps.toReversed()) {
    let [grown, grownBefore] = [0, 0];
    for (const edit of inOrder(step.edits)) {
      const from = edit.start + grown;
      const distance = Math.max(from - at, at - from - edit.text.length, 0);
      if (distance < least) [nearest, least] = [step, distance];
      grown += growth(edit);
      if (from < at) grownBefore = grown;
    }
    at -= grownBefore;
  }
  return nearest;
}

/** Returns false, changing nothing, if no step wrote there and none is the `owner`. */
function foldBack(steps: Edited[], late: Edit, old: string, owner?: Edited): boolean {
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
    if (touching.length === 0 && step !== owner) continue;
    const from = start - head.length;
    const length = head.length + old.length + tail.length - sum(touching, growth);
    for (const edit of following) if (!step.edits.includes(edit)) Object.assign(edit, shifted(edit, growth(late)));
    const merged = { start: from, end: from + length, text: head + late.text + tail };
    step.edits = inOrder([...step.edits.filter((edit) => !touching.includes(edit)), merged]);
    return true;
  }
  return false;
}

function inOrder<Each extends Edit>(edits: Each[]): Each[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}
