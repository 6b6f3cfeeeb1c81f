import { relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { globsFromRoot } from "../agents/wukong/goal/bounds.ts";
import { withoutUndefined } from "../run/collections.ts";
import { UsageError } from "../run/errors.ts";
import type { GoalManifest } from "../run/manifest.ts";
import { nearest } from "../run/nearest.ts";
import { type Answers, isTerm, readTerm, readTerms } from "./clarify-terms.ts";
import type { DevelopOptions, GoalOptions, OptimizeOptions } from "./types.ts";

type Workflow = GoalManifest["workflow"];

/** The ways to answer a run that has stopped. */
export type Replies = Pick<GoalOptions, "agreement" | "answers" | "yes">;

const shared: string[] = ["editable", "may_add", "may_remove", "test_command", "budget"];

const questions: Record<Workflow, string[]> = {
  develop: [...shared, "keep", "may_change", "tests"],
  optimize: [...shared, "benchmark", "maximize", "target", "same_behaviour"],
};

/** What the flags have already said. */
export function flagAnswers(options: DevelopOptions & OptimizeOptions): Answers {
  const { editable, keep, testCommand, benchmark, maximize, target, budget } = options;
  return withoutUndefined({
    editable,
    keep,
    test_command: testCommand,
    benchmark,
    maximize,
    target,
    budget: budget && `${budget}ms`,
  });
}

/** What an agreement file says, checked. */
export async function fileAnswers(workflow: Workflow, root: string, { agreement, cwd }: GoalOptions): Promise<Answers> {
  if (agreement === undefined) return {};
  const { readAgreementFile } = await import("./agreement-file.ts");
  return checkAnswers({ workflow }, await readAgreementFile(resolve(cwd, agreement), relative(cwd, root)), agreement);
}

/** Refuses an answer that cannot be read, or that no question of the workflow asks for. */
export function checkAnswers(
  { workflow, question }: Pick<GoalManifest, "workflow" | "question">,
  answers: Answers,
  source: string,
): Answers {
  const ids = questions[workflow];
  for (const id of Object.keys(answers).filter((each) => !ids.includes(each) && each !== question?.id)) {
    const guess = nearest(id, ids, 1).map((name) => ` Did you mean "${name}"?`);
    throw new UsageError(
      `${source}: ${workflow} has no question "${id}".${guess.join("")} Choose from: ${ids.join(", ")}.`,
    );
  }
  try {
    if (readTerms(answers).budget === null && workflow === "optimize")
      throw new UsageError("budget: optimize needs one. Give a time such as 20m.");
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${source}: ${error.message}`) : error;
  }
  return answers;
}

/** The editable globs from the root, if they are known. Unless the user has said, only `develop` may add files. */
export async function editableIn({
  workflow,
  root,
  options,
  answers,
}: Pick<GoalManifest, "workflow" | "root" | "options" | "answers">): Promise<string[]> {
  const { editable = [], may_add: mayAdd = workflow === "develop" } = readTerms(answers);
  return globsFromRoot(editable, { root, cwd: options.cwd, mayAdd });
}

/** The ids that one set of answers settles otherwise than the other. */
export function differences(before: Answers, after: Answers): string[] {
  const meaning = (answers: Answers, id: string): unknown =>
    isTerm(id) && Object.hasOwn(answers, id) ? readTerm(id, answers[id]) : answers[id];
  return Object.keys({ ...before, ...after }).filter(
    (id) => !isDeepStrictEqual(meaning(before, id), meaning(after, id)),
  );
}
