import type { Agent } from "./agent.ts";
import { withoutThoughts } from "./models/answer.ts";
import { converse } from "./models/converse.ts";
import { ModelError, PromptTooLong } from "./models/errors.ts";

/** What a reading role's model says, under the role's own prompt. Empty if the answer was cut off. */
export async function opinionOf(
  agent: Agent,
  role: "reviewer" | "auditor",
  question: string,
  system: string = agent.role.prompt,
): Promise<string> {
  const model = agent.stage.models?.[role];
  if (!model) throw new ModelError(`This run needs a model for the ${role}.`);
  const { text, ending } = await converse(agent, model, { system, question });
  return ending === "answered" ? withoutThoughts(text).trim() : "";
}

/** Asks about the whole, or about its pieces if the model cannot take it. One that cannot be split ends the run. */
export async function inPieces<Piece, Answer>(
  whole: Piece,
  split: (piece: Piece) => Piece[],
  ask: (piece: Piece) => Promise<Answer>,
): Promise<Answer[]> {
  try {
    return [await ask(whole)];
  } catch (error) {
    const pieces = error instanceof PromptTooLong ? split(whole) : [];
    if (pieces.length === 0) throw error;
    const answers: Answer[] = [];
    for (const piece of pieces) answers.push(...(await inPieces(piece, split, ask)));
    return answers;
  }
}
