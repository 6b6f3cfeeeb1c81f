import { promptText } from "../../../run/assets.ts";
import { someOf } from "../../../run/words.ts";
import { bullets } from "../../models/prompt.ts";
import type { PursueCard } from "./types.ts";

/** The goal and its bounds, in the same words for every mind. */
export function briefOf({ goal, terms = [], bounds }: PursueCard): string[] {
  const { editable, locked, mayAdd, mayRemove } = bounds;
  const rights = `You may ${mayAdd ? "" : "not "}add files that match, and may ${mayRemove ? "" : "not "}remove any.`;
  return [
    `## Goal\n\n${goal}`,
    terms.length > 0 ? `## How it is judged\n\n${bullets(terms)}` : [],
    `## Editable files\n\n${bullets(editable)}\n\n${rights}`,
    locked.length > 0 ? `## Locked files\n\n${someOf(locked, 20)}` : [],
  ].flat();
}

export function goalPrompt(name: PursueCard["workflow"] | "agent" | "model" | "reviewer" | "auditor"): string {
  return promptText(`goal/${name}`);
}
