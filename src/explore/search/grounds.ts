import type { Specimen } from "../../languages/probing/specimen.ts";
import { wordsIn } from "../../run/words.ts";
import type { AttackRequest, LearnRequest } from "../types.ts";
import { changesBetween } from "./changes.ts";
import { Ground } from "./ground.ts";
import { newGuards } from "./growth.ts";
import { watchWrites } from "./unseen-writes.ts";

/** What each version must reach: all of a lone original, or else what changed. `subtle` is that of the changes. */
export function groundsOf(
  { original, candidate, catalog }: Specimen,
  request: LearnRequest & Partial<AttackRequest>,
): { grounds: Ground[]; subtle: Set<string> } {
  const { outline } = original;
  if (!candidate)
    return { grounds: [new Ground("original", outline, new Set(outline.statements), 0)], subtle: new Set() };

  const changes = changesBetween(original, candidate, catalog, request);
  const before = new Ground("original", outline, changes.original, 0);
  const after = new Ground("candidate", candidate.outline, changes.candidate, outline.points.length);
  const others = Object.entries(request.candidate ?? {}).filter(([file]) => file !== request.file);
  const isPassed = (name: string): boolean => others.some(([, text]) => wordsIn(text).has(name));
  after.add(changes, request.isGate ? newGuards(outline, candidate.outline, changes.candidate, isPassed) : []);
  const grounds = [before, after];
  watchWrites(grounds, [original, candidate], catalog);
  if (changes.subtle.size > 0) for (const ground of grounds) ground.requireTies();
  return { grounds, subtle: changes.subtle };
}
