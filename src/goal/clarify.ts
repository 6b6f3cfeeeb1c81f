import { posix, relative } from "node:path";
import { interrupt } from "@langchain/langgraph";
import { globsFromRoot } from "../agents/wukong/goal/bounds.ts";
import { readTerm, type TermName, type Terms } from "./clarify-terms.ts";
import type { GoalRun } from "./run.ts";
import type { Question } from "./types.ts";

/**
 * What the user already said, else the proposal under `--yes`, else an interrupt. The node then runs again from its top,
 * so slow work belongs in the node before. An id is answered once: a second round of a question needs an id of its own.
 */
export function clarify(run: GoalRun, question: Question): string {
  return String(answerTo(run, question));
}

/** The same for a term of the agreement, read into its type. */
export function clarifyTerm<Name extends TermName>(run: GoalRun, question: Question & { id: Name }): Terms[Name] {
  return readTerm(question.id, answerTo(run, question));
}

/** The editable files, as checked globs from the project's root. `proposal` leads from the root too. */
export function clarifyEditable(run: GoalRun, mayAdd: boolean, proposal?: string[]): Promise<string[]> {
  const { root, options } = run.manifest;
  const text = "Which files may change? Give files, folders or globs, with commas between.";
  const proposed = proposal?.map((glob) => posix.join(relative(options.cwd, root), glob)).join(", ");
  const globs = clarifyTerm(run, { id: "editable", text, proposal: proposed || undefined });
  return globsFromRoot(globs, { root, cwd: options.cwd, mayAdd });
}

function answerTo({ manifest: { answers, options } }: GoalRun, question: Question): unknown {
  if (Object.hasOwn(answers, question.id)) return answers[question.id];
  if (options.yes && question.proposal !== undefined) {
    answers[question.id] = question.proposal;
    return question.proposal;
  }
  return interrupt<Question, string>(question).trim() || (question.proposal ?? "");
}
