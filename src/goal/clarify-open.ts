import { UsageError } from "../run/errors.ts";
import type { Question } from "./types.ts";

/** Clarify has a question, and nobody to ask. The run waits in its work folder until it is resumed with an answer. */
export class OpenQuestion extends UsageError {
  constructor(
    readonly question: Question,
    /** The run's. */
    readonly id: string,
    readonly workDir: string,
    resume: string,
  ) {
    const accept = question.proposal === undefined ? "" : `\nOr accept this and every later proposal: ${resume} --yes`;
    super(
      `Run ${id} waits for an answer.\n${questionText(question)}\nAnswer with: ${resume} --answer ${question.id}=TEXT${accept}`,
    );
  }
}

export function questionText({ detail = [], text, proposal }: Question): string {
  return [...detail, proposal ? `${text} [${proposal}]` : text].join("\n");
}
